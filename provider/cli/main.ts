#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { description, version } from '../../package.json';
import { HostwardError } from '../policy/errors';
import { addCheckCommands } from './check';
import { EXIT } from './exit';
import { addGuestCommands } from './guest';
import { addInstallCommands } from './install';
import { addOperateCommands } from './operate';
import { addSimulateCommands } from './simulate';

const program = new Command('hostward').description(description).version(version).exitOverride();

addCheckCommands(program.commandsGroup('Check:'));
addOperateCommands(program.commandsGroup('Operate:'));
addSimulateCommands(program.commandsGroup('Simulate:'));
addGuestCommands(program.commandsGroup('React:'));
addInstallCommands(program.commandsGroup('Set up:'));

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
