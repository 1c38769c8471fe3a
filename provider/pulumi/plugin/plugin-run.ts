import { chooseSimulator, simulatorOf } from '../../backend';
import type { Plan } from '../../resources/resource';
import type { Session } from '../../resources/session';
import { Run } from '../run';

export class PluginRun extends Run {
  /** Whether `settings` come from the program. A refresh or a destroy takes them from state. */
  runsProgram = false;
  /** The resources that the program has declared and that `Diff` has yet to plan. */
  readonly declared = new Set<string>();
  /** What `Diff` planned, for the preview of the update. */
  readonly plans = new Map<string, Plan>();

  /** On the backend that the provider is set to. */
  session(): Promise<Session> {
    return this.sessionIn(chooseSimulator(this.settings.values.simulator as string | undefined));
  }

  /**
   * For a resource that state records in `backend`. The engine stores a changed setting before any resource
   * can refuse it, so settings from state may be wrong in a way that no edit of the user's would correct.
   */
  sessionFor(backend: string): Promise<Session> {
    return this.runsProgram ? this.session() : this.sessionIn(simulatorOf(backend));
  }
}
