/** A failure as the status of a gRPC call. */
import { CallFailure, STATUS } from '../../wire/grpc';
import { encodePart, type Struct } from './messages';

const INIT_FAILED = 'ErrorResourceInitFailed';

/** With `kept`, the engine keeps that as the resource's state, and updates it on the next run. */
export function failure(
  reasons: string[],
  kept?: { id: string; inputs: Struct; outputs: Struct },
): CallFailure {
  const [code, message] = [STATUS.failedPrecondition, reasons.join('\n')];
  if (!kept) return new CallFailure(code, message);
  const value = encodePart(INIT_FAILED, { ...kept, reasons });
  const details = [{ typeUrl: `type.googleapis.com/pulumirpc.${INIT_FAILED}`, value }];
  return new CallFailure(code, message, encodePart('Status', { code, message, details }));
}
