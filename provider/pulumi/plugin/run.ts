import { Backend, chooseSimulator, simulatorOf } from '../../backend';
import { CAMEL_CASE } from '../../policy/dialect';
import { HostwardError } from '../../policy/errors';
import type { Plan } from '../../resources/resource';
import { Session } from '../../resources/session';
import type { Properties } from '../secrecy';
import type { Engine } from './engine';

/** What the plugin remembers between the calls of one run of the engine. */
export class Run {
  settings: Properties = { values: {}, secrets: new Set() };
  readonly secretSpellings = new Set<string>();
  /** Whether `settings` come from the program. A refresh or a destroy takes them from state. */
  runsProgram = false;
  /** The resources that the program has declared and that `Diff` has yet to plan. */
  readonly declared = new Set<string>();
  /** What `Diff` planned, for the preview of the update. */
  readonly plans = new Map<string, Plan>();

  private readonly interruption = new AbortController();
  private readonly sessions = new Map<string | undefined, Session>();

  constructor(readonly engine: Engine) {}

  /** On the backend that the provider is set to. */
  get session(): Session {
    return this.sessionIn(chooseSimulator(this.settings.values.simulator as string | undefined));
  }

  /**
   * For a resource that state records in `backend`. The engine stores a changed setting before any resource
   * can refuse it, so settings from state may be wrong in a way that no edit of the user's would correct.
   */
  sessionFor(backend: string): Session {
    return this.runsProgram ? this.session : this.sessionIn(simulatorOf(backend));
  }

  interrupt(): void {
    this.interruption.abort(new HostwardError('Interrupted.'));
  }

  private sessionIn(simulator: string | undefined): Session {
    const session =
      this.sessions.get(simulator) ??
      new Session({
        backend: new Backend({ simulator, signal: this.interruption.signal }),
        dialect: CAMEL_CASE,
      });
    this.sessions.set(simulator, session);
    return session;
  }
}
