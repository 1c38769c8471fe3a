/** What a call tells the user: findings, writes and failures, with no secret in any of them. */
import { HostwardError } from '../policy/errors';
import { blocks, Refusal, refuseIfBlocked, type Finding } from '../policy/finding';
import type { Log } from './run';
import type { Secrecy } from './secrecy';

export class Reporter {
  constructor(
    private readonly log: Log,
    private readonly secrecy: Secrecy,
    private readonly urn = '',
  ) {}

  /** Logs the warnings, and throws `Refusal` for the errors. */
  async findings(findings: readonly Finding[]): Promise<void> {
    for (const finding of findings)
      if (!blocks(finding)) await this.log('warning', this.secrecy.describe(finding), this.urn);
    refuseIfBlocked(findings);
  }

  async writes(writes: readonly string[]): Promise<void> {
    if (writes.length > 0) await this.log('info', this.secrecy.describeWrites(writes), this.urn);
  }

  /** Why a call failed: one reason, or one for each finding. */
  reasons(error: unknown): string[] {
    if (error instanceof Refusal) return error.findings.map((finding) => this.secrecy.describe(finding));
    if (error instanceof HostwardError) return [this.secrecy.mask(error.message)];
    const trace = this.secrecy.mask(String(error instanceof Error ? error.stack : error));
    return [`This is a bug in hostward, not in your program. Please report it.\n${trace}`];
  }
}
