/**
 * What an engine's face calls. Values are plain JSON under camel-case names; an absent member is
 * `undefined`, and one not known until apply is `UNKNOWN`, at any depth.
 */
import type { Dialect } from '../policy/dialect';
import { HostwardError } from '../policy/errors';
import type { Finding } from '../policy/finding';
import type { CloudName } from '../policy/model';
import type { Values } from '../policy/records';
import type { Attributes } from '../policy/schema/shape';
import type { Session } from './session';

export interface Snapshot {
  /** A value for each of the resource's attributes. */
  state: Values;
  /**
   * What the cloud showed at the last read, as JSON. A plan that is given it makes no request, and so
   * comes out the same each time. Without it, the plan reads the cloud.
   */
  observed?: unknown;
  /** Imported and not applied since: the fields in `state` were found on the VM, not given by the user. */
  imported?: boolean;
}

export interface Change {
  config: Values;
  /** Absent on create. */
  prior?: Snapshot;
}

export interface PlanRequest extends Change {
  /** Tells this resource from every other of the run. One resource planned twice gives the same owner. */
  owner: string;
  /** Equal for resources whose `instance` is one and the same unknown value, where a face can tell. */
  unknownTarget?: string;
  /** Everything that this resource depends on has been applied, so a missing VM will stay missing. */
  final?: boolean;
}

export interface Plan {
  /** If any of them blocks, the rest of the plan means nothing. */
  findings: Finding[];
  /** The state after apply. An input that means what it did before keeps its prior spelling. */
  state: Values;
  /** The attributes whose change replaces the resource. */
  replaces: string[];
  /** What apply would write to the cloud, one line for each VM. */
  writes: string[];
}

interface Declared {
  readonly cloud: CloudName;
  /** In Pascal case, within its cloud. */
  readonly name: string;
  readonly description: string;
  readonly attributes: Attributes;
  /** What is wrong with a configuration, as far as it tells by itself. Does no I/O. */
  validate(config: Values, dialect: Dialect): Finding[];
}

/** Every method throws `HostwardError` for what the user can act on, and `Refusal` for findings. */
export interface Resource extends Declared {
  /** It holds a name in the cloud, which it must give up before its replacement can take it. */
  readonly deletesFirst: boolean;
  /** Its findings include those of `validate`. */
  plan(session: Session, request: PlanRequest): Promise<Plan>;
  /** Creates or updates. Throws `PartialApply` if there is state to keep despite a failure. */
  apply(session: Session, change: Change): Promise<Snapshot>;
  /** Resolves to nothing if the resource is gone. */
  read(session: Session, prior: Snapshot): Promise<Snapshot | undefined>;
  import(session: Session, id: string): Promise<Snapshot>;
  delete(session: Session, prior: Snapshot): Promise<void>;
}

/** A pure function of its configuration. */
export interface DataSource extends Declared {
  /** Its name as a function, in camel case. */
  readonly functionName: string;
  read(config: Values, dialect: Dialect): { findings: Finding[]; state: Values };
}

/** An apply that did part of its work. The next one finishes it from `snapshot`. */
export class PartialApply extends HostwardError {
  constructor(
    message: string,
    readonly snapshot: Snapshot,
  ) {
    super(message);
  }
}
