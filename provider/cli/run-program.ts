import { CommanderError, type Command } from 'commander';
import { HostwardError } from '../policy/errors';
import { EXIT } from './exit';
import { printable } from './print';

function fail(error: unknown): void {
  console.error(
    error instanceof HostwardError ? `error: ${error.message.split('\n').map(printable).join('\n')}` : error,
  );
  process.exitCode = EXIT.couldNotRun;
}

/** Runs a command line, and turns whatever stops it into a message and an exit code. */
export function runProgram(program: Command): void {
  // A reader such as `head` may close the pipe early, which is no failure of ours.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') fail(new HostwardError(`The output cannot be written: ${error.message}.`));
  });
  process.stderr.on('error', () => undefined);

  program.parseAsync().catch((error: unknown) => {
    if (error instanceof CommanderError)
      process.exitCode = error.exitCode === 0 ? EXIT.fine : EXIT.couldNotRun;
    else fail(error);
  });
}
