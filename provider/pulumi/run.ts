import { Backend } from '../backend';
import { CAMEL_CASE } from '../policy/dialect';
import { HostwardError } from '../policy/errors';
import { Session } from '../resources/session';
import { MASK, type Properties } from './secrecy';

/** Has the engine show a message beside a resource, or beside the stack if the URN is empty. */
export type Log = (severity: 'info' | 'warning', message: string, urn: string) => Promise<void>;

/** What the dynamic provider and the plugin alike remember between the calls of one run of the engine. */
export class Run {
  settings: Properties = { values: {}, secrets: new Set() };
  readonly secretSpellings = new Set<string>();

  private readonly interruption = new AbortController();
  private readonly sessions = new Map<string | undefined, Session>();
  private readonly said = new Set<string>();

  constructor(private readonly logToEngine: Log) {}

  /** Says each thing once, though a replacement is planned twice. */
  readonly log: Log = async (severity, message, urn) => {
    const key = `${urn}\n${message}`;
    if (this.said.has(key)) return;
    this.said.add(key);
    await this.logToEngine(severity, message, urn);
  };

  async sessionIn(simulator: string | undefined): Promise<Session> {
    const known = this.sessions.get(simulator);
    if (known) return known;
    const backend = new Backend({ simulator, signal: this.interruption.signal });
    const session = new Session({ backend, dialect: CAMEL_CASE });
    this.sessions.set(simulator, session);
    const place = this.settings.secrets.size > 0 ? MASK : simulator;
    if (simulator !== undefined) await this.log('info', `Simulated in ${place}: no real VM is touched.`, '');
    return session;
  }

  interrupt(): void {
    this.interruption.abort(new HostwardError('Interrupted.'));
  }
}
