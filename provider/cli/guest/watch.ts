import { InvalidArgumentError, Option, type Command } from 'commander';
import { examples, formatOption } from '../options';

const HOOKS = {
  migrate: 'before a live migration',
  terminate: 'before the VM is stopped or restarted for maintenance',
  preempt: 'when a Spot VM is preempted (Compute Engine)',
  upcoming: 'when maintenance is announced, days ahead (Compute Engine)',
  clear: 'when the notice is over',
};

function hookCommand(command: string, earlier: string | undefined): string {
  if (command.trim() === '') throw new InvalidArgumentError('The command is empty.');
  if (earlier !== undefined)
    throw new InvalidArgumentError('An event has one hook: join commands with && or ;.');
  return command;
}

/** Makes `command` the watcher, be it a subcommand or a program of its own. */
export function defineWatch(command: Command, invocation: string): Command {
  command.description('inside a VM: run hooks when a maintenance notice comes');
  for (const [kind, when] of Object.entries(HOOKS)) {
    command.option(`--on-${kind} <command>`, `shell command to run ${when}`, hookCommand);
  }
  return command
    .option('--hook-timeout <duration>', 'time limit of a hook (default: 1h for terminate, else 5m)')
    .option('--stop-timeout <duration>', 'how long running hooks may go on after SIGTERM (default: 25s)')
    .option(
      '--state-file <file>',
      'where a notice is remembered over a reboot (default: in $STATE_DIRECTORY, else ~/.local/state/hostward)',
    )
    .option('--listen <[host:]port>', 'serve /metrics and /healthz, on loopback unless a host is given')
    .option('--dry-run', 'log the hooks that would run, and run none')
    .addOption(new Option('--metadata-host <host[:port]>', 'the metadata service').env('GCE_METADATA_HOST'))
    .addOption(formatOption().default('json'))
    .addHelpText(
      'after',
      examples(
        `${invocation} --on-terminate ./checkpoint.sh --on-preempt ./checkpoint.sh`,
        `${invocation} --on-migrate ./drain.sh --on-clear ./undrain.sh --listen 9464`,
      ),
    )
    .action(async () => (await import('./run-watch')).runWatch(command.opts()));
}

export function addWatch(program: Command): void {
  defineWatch(program.command('watch'), 'hostward watch');
}
