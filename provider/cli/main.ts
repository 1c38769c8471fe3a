#!/usr/bin/env node
import { Command } from 'commander';
import { description, version } from '../../package.json';
import { addCheckCommands } from './check';
import { addGuestCommands } from './guest';
import { addInstallCommands } from './install';
import { addOperateCommands } from './operate';
import { examples } from './options';
import { runProgram } from './run-program';
import { addSimulateCommands } from './simulate';

const program = new Command('hostward').description(description).version(version).exitOverride();

addCheckCommands(program.commandsGroup('Check:'));
addOperateCommands(program.commandsGroup('Operate:'));
addSimulateCommands(program.commandsGroup('Simulate:'));
addGuestCommands(program.commandsGroup('React:'));
addInstallCommands(program.commandsGroup('Set up:'));

program.addHelpText(
  'after',
  examples('hostward explain a2-highgpu-1g', 'hostward check plan.json', 'hostward sim --help'),
);

runProgram(program);
