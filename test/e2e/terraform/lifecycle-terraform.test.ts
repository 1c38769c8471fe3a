import { describeWith } from '../../support/engines';
import { describeLifecycle } from '../lifecycle/suite';
import { terraformFace } from './stack';

describeWith(['terraform'], 'the provider, on terraform', () =>
  describeLifecycle(terraformFace('terraform')),
);
