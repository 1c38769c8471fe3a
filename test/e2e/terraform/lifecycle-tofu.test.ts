import { describeWith } from '../../support/engines';
import { describeLifecycle } from '../lifecycle/suite';
import { terraformFace } from './stack';

describeWith(['tofu'], 'the provider, on tofu', () => describeLifecycle(terraformFace('tofu')));
