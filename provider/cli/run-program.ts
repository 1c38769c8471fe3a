import { CommanderError, type Command } from 'commander';
import { HostwardError } from '../policy/errors';
import { EXIT } from './exit';

/** Runs a command line, and turns whatever stops it into a message and an exit code. */
export function runProgram(program: Command): void {
  // A reader such as `head` may close the pipe early, which is no failure of ours.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });

  program.parseAsync().catch((error: unknown) => {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? EXIT.fine : EXIT.couldNotRun;
      return;
    }
    console.error(error instanceof HostwardError ? `error: ${error.message}` : error);
    process.exitCode = EXIT.couldNotRun;
  });
}
