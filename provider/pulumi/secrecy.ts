import { formatDuration } from '../policy/duration';
import { unlessInvalid } from '../policy/errors';
import { formatFinding, type Finding } from '../policy/finding';
import type { Values } from '../policy/records';
import type { Attribute, Attributes } from '../policy/schema/shape';
import { conform } from '../policy/schema/conform';
import { plural } from '../policy/text';
import { UNKNOWN } from '../policy/unknown';
import type { Resource } from '../resources/resource';

export const MASK = '[secret]';

export interface Properties {
  values: Values;
  /** The properties that are secret, or have a part that is. */
  secrets: Set<string>;
}

/** What the calls of one run share. */
interface RunSecrets {
  readonly settings: Properties;
  readonly secretSpellings: Set<string>;
}

function leavesOf(value: unknown): (string | number | boolean)[] {
  if (typeof value === 'object' && value !== null) return Object.values(value).flatMap(leavesOf);
  return value === undefined || value === null || value === UNKNOWN ? [] : [value as string];
}

function meaningOf({ shape, meaning }: Attribute, value: unknown): unknown {
  return value === UNKNOWN ? undefined : unlessInvalid(() => meaning?.(conform(shape, value)));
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

function masked(text: string, spellings: ReadonlySet<string>): string {
  if (spellings.size === 0) return text;
  const longestFirst = [...spellings].sort((a, b) => b.length - a.length);
  const escaped = longestFirst.map((each) => each.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  return text.replace(new RegExp(`(?<![a-z\\d])(?:${escaped.join('|')})(?![a-z\\d])`, 'gi'), MASK);
}

/** What one call must keep secret: the values that it was given as secrets, and all that follows from them. */
export class Secrecy {
  private readonly inputs: string[];
  private readonly spellings: Set<string>;

  constructor(
    private readonly run: RunSecrets,
    private readonly attributes: Attributes,
    /** The inputs in force, and then any earlier ones, which a message may still cite. */
    ...given: [Properties, ...Properties[]]
  ) {
    const inputsIn = ({ secrets }: Properties): string[] =>
      [...secrets].filter((name) => attributes[name]?.presence !== 'computed');
    this.inputs = inputsIn(given[0]);
    this.spellings = new Set(
      [...given, run.settings].flatMap((each) =>
        inputsIn(each).flatMap((name) => spellingsOf(attributes[name], each.values[name])),
      ),
    );
    for (const spelling of this.spellings) run.secretSpellings.add(spelling);
  }

  private get hasSecretInput(): boolean {
    return this.inputs.length > 0;
  }

  /** Any output may tell of any input, except `backend`, which tells of the provider's settings alone. */
  readonly isSecret = (name: string): boolean => {
    if (name === 'backend') return this.run.settings.secrets.size > 0;
    return this.attributes[name]?.presence === 'computed' ? this.hasSecretInput : this.inputs.includes(name);
  };

  /** Pulumi cannot keep an id secret, so one that would tell a secret is left out wherever nothing needs it. */
  idOf({ deletesFirst }: Resource, state: Values): string {
    const id = String(state.id);
    return !deletesFirst && masked(id, this.spellings) !== id ? MASK : id;
  }

  describeWrites(writes: readonly string[]): string {
    return this.hasSecretInput ? `Changes the policy of ${plural(writes.length, 'VM')}.` : writes.join('\n');
  }

  /** With every secret of the run masked, since a finding on one resource may speak of another. */
  mask(text: string): string {
    return masked(text, this.run.secretSpellings);
  }

  describe(finding: Finding): string {
    const { attribute, message, fix, waived } = finding;
    const [outermost = ''] = attribute.split(/[.[]/);
    // A finding on a secret would give it away even masked, by its reason or by the nearest legal value.
    const told = this.inputs.includes(outermost)
      ? { message: 'Its secret value breaks this rule.', fix: 'Give it as plain text to see why.' }
      : { message: this.mask(message), fix: this.mask(fix) };
    return formatFinding({ ...finding, ...told, waived: waived && this.mask(waived) });
  }
}
