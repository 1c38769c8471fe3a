import { formatDuration } from '../../policy/duration';
import { InvalidValue } from '../../policy/errors';
import type { Finding } from '../../policy/finding';
import { pick, type Values } from '../../policy/records';
import type { Attribute, Attributes } from '../../policy/schema/shape';
import { conform } from '../../policy/schema/conform';
import { UNKNOWN } from '../../policy/unknown';
import type { Properties } from './properties';

export const MASK = '[secret]';

function leavesOf(value: unknown): (string | number | boolean)[] {
  if (typeof value === 'object' && value !== null) return Object.values(value).flatMap(leavesOf);
  return value === undefined || value === null || value === UNKNOWN ? [] : [value as string];
}

function meaningOf({ shape, meaning }: Attribute, value: unknown): unknown {
  try {
    return value === UNKNOWN ? undefined : meaning?.(conform(shape, value));
  } catch (error) {
    if (error instanceof InvalidValue) return undefined;
    throw error;
  }
}

/** Every way in which a message or an id may spell a value, or a part of it. */
function spellingsOf(attribute: Attribute | undefined, value: unknown): string[] {
  return leavesOf([value, attribute && meaningOf(attribute, value)])
    .flatMap((leaf) =>
      typeof leaf === 'number' && attribute?.shape.kind === 'duration' ? [leaf, formatDuration(leaf)] : leaf,
    )
    .flatMap((leaf) => [String(leaf), ...String(leaf).split('/')])
    .flatMap((text) => [text.trim(), JSON.stringify(text).slice(1, -1), encodeURIComponent(text)])
    .filter((text) => text !== '');
}

/** What one call must keep secret: the values that it was given as secrets, and all that follows from them. */
export class Secrecy {
  private readonly names: Set<string>;
  private readonly spellings: string[];

  constructor(
    private readonly attributes: Attributes,
    /** The inputs in force, and then any earlier ones, which a message may still cite. */
    given: readonly [Properties, ...Properties[]],
    settings: Properties,
  ) {
    const secretInputs = ({ values, secrets }: Properties): Values =>
      pick(
        values,
        [...secrets].filter((name) => attributes[name]?.presence !== 'computed'),
      );
    const entries = [...given, settings].flatMap((each) => Object.entries(secretInputs(each)));
    this.names = new Set(Object.keys(secretInputs(given[0])));
    this.spellings = entries.flatMap(([name, value]) => spellingsOf(attributes[name], value));
    if (settings.secrets.size > 0) this.names.add('backend');
  }

  get hasSecrets(): boolean {
    return this.spellings.length > 0;
  }

  /** Any output may tell of any input, except `backend`, which tells of the provider's settings alone. */
  readonly isSecret = (name: string): boolean => {
    if (this.names.has(name) || name === 'backend') return this.names.has(name);
    return (
      this.attributes[name]?.presence === 'computed' && [...this.names].some((each) => each !== 'backend')
    );
  };

  mask(text: string): string {
    if (!this.hasSecrets) return text;
    const longestFirst = [...new Set(this.spellings)].sort((a, b) => b.length - a.length);
    const escaped = longestFirst.map((each) => each.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
    return text.replace(new RegExp(`(?<![a-z\\d])(?:${escaped.join('|')})(?![a-z\\d])`, 'gi'), MASK);
  }

  conceal(finding: Finding): Finding {
    const { attribute, message, fix, waived } = finding;
    const [outermost = ''] = attribute.split(/[.[]/);
    // A finding on a secret would give it away even masked, by its reason or by the nearest legal value.
    const told = this.names.has(outermost)
      ? { message: 'Its secret value breaks this rule.', fix: 'Give it as plain text to see why.' }
      : { message: this.mask(message), fix: this.mask(fix) };
    return { ...finding, ...told, waived: waived && this.mask(waived) };
  }
}
