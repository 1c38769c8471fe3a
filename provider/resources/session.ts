import type { Dialect } from '../policy/dialect';

export interface SessionOptions {
  /** The `simulator` setting. Without it, the environment decides. */
  simulator?: string;
  dialect: Dialect;
  /** Aborts requests and waits when the user interrupts the engine. */
  signal?: AbortSignal;
}

/** What the resources of one run of an engine share: a backend, its reads, and who claims which VM. */
export class Session {
  constructor(readonly options: SessionOptions) {}
}
