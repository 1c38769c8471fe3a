import { Backend, chooseSimulator } from '../backend';
import type { Vm, VmClient } from '../cloud/client';
import { SharedReads } from '../cloud/shared-reads';
import type { Dialect } from '../policy/dialect';
import type { Values } from '../policy/records';
import { Claims } from './claims';
import type { Model } from './model';

export interface SessionOptions {
  /** The `simulator` setting. Without it, the environment decides. */
  simulator?: string;
  /** Stands in for `simulator` where the choice is already made. */
  backend?: Backend;
  dialect: Dialect;
  /** Aborts requests and waits when the user interrupts the engine. */
  signal?: AbortSignal;
}

/** What the resources of one run of an engine share: a backend, its reads, and who claims which VM. */
export class Session {
  readonly backend: Backend;
  readonly dialect: Dialect;
  readonly claims = new Claims();
  private readonly reads = new Map<Model, SharedReads<Values, Values>>();

  /** Throws `HostwardError` if the simulator is neither a directory nor a URL. */
  constructor({ simulator, backend, dialect, signal }: SessionOptions) {
    this.backend = backend ?? new Backend({ simulator: chooseSimulator(simulator), signal });
    this.dialect = dialect;
  }

  client(model: Model): VmClient<Values, Values> {
    return this.backend[model.cloud] as unknown as VmClient<Values, Values>;
  }

  /** A VM for a plan or a refresh. It may come from a listing that other resources share, but only once. */
  read(model: Model, id: string): Promise<Vm<Values, Values> | undefined> {
    const reads = this.reads.get(model) ?? new SharedReads(this.client(model));
    this.reads.set(model, reads);
    return reads.get(id);
  }
}
