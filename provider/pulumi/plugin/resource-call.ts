import { inputAttributes } from '../../policy/inputs';
import { pick, type Values } from '../../policy/records';
import type { Resource, Snapshot } from '../../resources/resource';
import { Reporter } from '../reporter';
import { Secrecy, type Properties } from '../secrecy';
import type { Request, Struct } from './messages';
import type { PluginRun } from './plugin-run';
import { readPendingId } from './preview';
import { decodeProperties, encodeProperties } from './properties';

/** Marks the inputs that an import found. The program's own replace them at the first `pulumi up`. */
const IMPORTED = '__imported';

/** One call on a resource: its request as the resource takes it, and its results as the engine does. */
export class ResourceCall {
  readonly inputs: Properties;
  readonly oldInputs: Properties;
  readonly oldOutputs: Properties;
  readonly secrecy: Secrecy;
  readonly report: Reporter;

  constructor(
    readonly run: PluginRun,
    readonly resource: Resource,
    readonly request: Request,
  ) {
    this.inputs = decodeProperties(request.inputs);
    this.oldInputs = decodeProperties(request.oldInputs);
    this.oldOutputs = decodeProperties(request.oldOutputs);
    const inForce = request.inputs ? this.inputs : this.oldInputs;
    this.secrecy = new Secrecy(run, resource.attributes, inForce, this.oldOutputs);
    this.report = new Reporter(run.log, this.secrecy, request.urn);
  }

  get config(): Values {
    return readPendingId({ ...this.inputs.values, [IMPORTED]: undefined });
  }

  get prior(): Snapshot {
    return {
      state: { ...this.oldOutputs.values, id: this.request.id },
      imported: this.oldInputs.values[IMPORTED] === true,
    };
  }

  idOf(state: Values): string {
    return this.secrecy.idOf(this.resource, state);
  }

  encode(values: Values): Struct {
    return encodeProperties(values, this.secrecy.isSecret);
  }

  encodeOutputs(state: Values): Struct {
    return this.encode({ ...state, id: undefined });
  }

  /** The inputs that would declare a resource as it stands. */
  encodeInputs({ state, imported }: Snapshot): Struct {
    const names = [...Object.keys(inputAttributes(this.resource.attributes)), 'backend'];
    return this.encode({ ...pick(state, names), [IMPORTED]: imported === true || undefined });
  }
}
