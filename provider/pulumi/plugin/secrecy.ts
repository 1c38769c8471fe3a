import { formatDuration } from '../../policy/duration';
import { InvalidValue } from '../../policy/errors';
import type { Finding } from '../../policy/finding';
import type { Attribute, Attributes } from '../../policy/schema/shape';
import { conform } from '../../policy/schema/conform';
import { UNKNOWN } from '../../policy/unknown';
import type { Properties } from './properties';
import type { Run } from './run';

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
    private readonly run: Pick<Run, 'settings' | 'secretSpellings'>,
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

  get hasSecretInput(): boolean {
    return this.inputs.length > 0;
  }

  /** Any output may tell of any input, except `backend`, which tells of the provider's settings alone. */
  readonly isSecret = (name: string): boolean => {
    if (name === 'backend') return this.run.settings.secrets.size > 0;
    return this.attributes[name]?.presence === 'computed' ? this.hasSecretInput : this.inputs.includes(name);
  };

  /** Whether `text` holds a secret of this call. */
  isToldBy(text: string): boolean {
    return masked(text, this.spellings) !== text;
  }

  /** With every secret of the run masked, since a finding on one resource may speak of another. */
  mask(text: string): string {
    return masked(text, this.run.secretSpellings);
  }

  conceal(finding: Finding): Finding {
    const { attribute, message, fix, waived } = finding;
    const [outermost = ''] = attribute.split(/[.[]/);
    // A finding on a secret would give it away even masked, by its reason or by the nearest legal value.
    const told = this.inputs.includes(outermost)
      ? { message: 'Its secret value breaks this rule.', fix: 'Give it as plain text to see why.' }
      : { message: this.mask(message), fix: this.mask(fix) };
    return { ...finding, ...told, waived: waived && this.mask(waived) };
  }
}
