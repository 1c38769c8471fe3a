import type { Rule } from '../../rule';
import type { GceMachine } from '../machine';
import type { GcePolicy } from '../policy';

export type GceRule = Rule<GceMachine, GcePolicy>;
