/** What a call tells the user: findings, writes and failures, with no secret in any of them. */
import { HostwardError } from '../../policy/errors';
import { blocks, Refusal, refuseIfBlocked, type Finding } from '../../policy/finding';
import { CallFailure, STATUS } from '../../wire/grpc';
import type { Engine } from './engine';
import { encodePart, type Struct } from './messages';
import type { Secrecy } from '../secrecy';

const INIT_FAILED = 'ErrorResourceInitFailed';

export class Reporter {
  constructor(
    private readonly engine: Engine,
    private readonly secrecy: Secrecy,
    private readonly urn = '',
  ) {}

  /** Logs the warnings, and throws `Refusal` for the errors. */
  async findings(findings: readonly Finding[]): Promise<void> {
    for (const finding of findings)
      if (!blocks(finding)) await this.engine.log('warning', this.secrecy.describe(finding), this.urn);
    refuseIfBlocked(findings);
  }

  async writes(writes: readonly string[]): Promise<void> {
    if (writes.length > 0) await this.engine.log('info', this.secrecy.describeWrites(writes), this.urn);
  }

  failure(error: unknown): CallFailure {
    if (error instanceof CallFailure) return error;
    if (error instanceof Refusal) {
      const lines = error.findings.map((finding) => this.secrecy.describe(finding));
      return new CallFailure(STATUS.failedPrecondition, lines.join('\n'));
    }
    if (error instanceof HostwardError)
      return new CallFailure(STATUS.failedPrecondition, this.secrecy.mask(error.message));
    const trace = this.secrecy.mask(String(error instanceof Error ? error.stack : error));
    const message = `This is a bug in hostward, not in your program. Please report it.\n${trace}`;
    return new CallFailure(STATUS.internal, message);
  }

  /** A failure after which the engine keeps `kept` as the resource's state, and updates it on the next run. */
  partialFailure(error: HostwardError, kept: { id: string; inputs: Struct; outputs: Struct }): CallFailure {
    const { status, message } = this.failure(error);
    const value = encodePart(INIT_FAILED, { ...kept, reasons: [message] });
    const details = [{ typeUrl: `type.googleapis.com/pulumirpc.${INIT_FAILED}`, value }];
    return new CallFailure(status, message, encodePart('Status', { code: status, message, details }));
  }
}
