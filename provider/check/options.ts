import { HostwardError, InvalidValue } from '../policy/errors';
import { blocks, type Finding, type Waivers } from '../policy/finding';
import { isRecord } from '../policy/records';
import { conform } from '../policy/schema/conform';
import { quote } from '../policy/text';
import { allowAttribute } from '../resources/waivers';
import { ALL_RULES } from './all-rules';

export interface CheckOptions {
  /** For each resource, by its address or its name: the reason for each rule that is waived there. */
  waivers?: Readonly<Record<string, Waivers>>;
  /** Warnings, and resources that could not be judged, fail the run too. Default: false. */
  strict?: boolean;
}

/** Waivers that have been checked, by address. */
export type WaiverIndex = ReadonlyMap<string, Waivers>;

export const fails = (finding: Finding, strict: boolean): boolean =>
  strict ? finding.waived === undefined : blocks(finding);

/** Throws `HostwardError` for an unknown rule or a missing reason, either of which would waive less than its author thinks. */
export function readWaivers(given: unknown): WaiverIndex {
  if (given === undefined || given === null) return new Map();
  if (!isRecord(given))
    throw new HostwardError('Waivers are a map from an address to a map from a rule to its reason.');
  const { shape, meaning } = allowAttribute([...ALL_RULES.values()]);

  const read = (address: string, entry: unknown): Waivers => {
    try {
      // A reason that is left blank in YAML arrives as null.
      const reasons = isRecord(entry)
        ? Object.fromEntries(Object.entries(entry).map(([id, reason]) => [id, reason ?? '']))
        : entry;
      return meaning?.(conform(shape, reasons ?? {})) as Waivers;
    } catch (error) {
      throw error instanceof InvalidValue
        ? new HostwardError(`The waivers of ${quote(address)}: ${error.message}`)
        : error;
    }
  };
  return new Map(Object.entries(given).map(([address, entry]) => [address, read(address, entry)]));
}
