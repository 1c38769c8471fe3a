import type { Face } from './face';
import { describeFleets } from './fleets';
import { describeInstances } from './instances';
import { describePolicies } from './policies';
import { describeRefusals } from './refusals';

/** The behaviour that every face must show. */
export function describeLifecycle(face: Face) {
  describePolicies(face);
  describeInstances(face);
  describeFleets(face);
  describeRefusals(face);
}
