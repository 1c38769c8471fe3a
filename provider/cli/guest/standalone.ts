#!/usr/bin/env node
import { Command } from 'commander';
import { version } from '../../../package.json';
import { runProgram } from '../run-program';
import { defineWatch } from './watch';

runProgram(defineWatch(new Command('hostward-watch').version(version).exitOverride(), 'hostward-watch'));
