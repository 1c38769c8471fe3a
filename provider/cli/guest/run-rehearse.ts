import { Rehearsal, type Plan } from '../../guest/rehearse/rehearsal';
import type { Moment, RehearsedEvent, Verdict } from '../../guest/rehearse/result';
import { spellSeconds, verdictOf } from '../../guest/rehearse/verdict';
import { fleetEntryOf } from '../../guest/rehearse/vm';
import { DAY, parseDuration } from '../../policy/duration';
import { HostwardError } from '../../policy/errors';
import { formatFinding } from '../../policy/finding';
import { SimulatorControl } from '../../simulator/control/client';
import { memorySimulator } from '../../simulator/simulator';
import { EXIT } from '../exit';
import type { MachineFlags } from '../machine-flags';
import { machineFromFlags } from '../machine-from-flags';
import { printJson } from '../print';

interface RehearseFlags extends MachineFlags {
  machine: string;
  event: RehearsedEvent;
  warmUp: string;
  idle?: string;
  maxWait: string;
  shutdownTimeout?: string;
  strict?: boolean;
  format: string;
}

function waitsOf({
  warmUp,
  idle,
  maxWait,
  shutdownTimeout,
}: RehearseFlags): Pick<Plan, `${'warmUp' | 'idle' | 'maxWait' | 'shutdown'}Seconds`> {
  return {
    warmUpSeconds: parseDuration(warmUp),
    idleSeconds: idle === undefined ? undefined : parseDuration(idle),
    maxWaitSeconds: parseDuration(maxWait),
    shutdownSeconds: shutdownTimeout === undefined ? undefined : parseDuration(shutdownTimeout),
  };
}

/** The program has a session of its own, so a signal from the terminal reaches only us. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT']) {
    process.on(name, () => controller.abort(new HostwardError(`The rehearsal was cut short by ${name}.`)));
  }
  return controller.signal;
}

function printMoment({ seconds, actor, message }: Moment): void {
  const days = Math.floor(seconds / DAY);
  const time = `${days > 0 ? `${days}d ` : ''}${new Date(seconds * 1000).toISOString().slice(11, 21)}`;
  console.log(`${time.padStart(14)}  ${actor.padEnd(9)}  ${message}`);
}

function printVerdict(verdict: Verdict): void {
  const { sawNoticeAfterSeconds, stopSeconds, stoppedOn, secondsLeft } = verdict;
  const facts = [
    `Saw the notice  ${sawNoticeAfterSeconds === null ? 'no' : `yes, after ${spellSeconds(sawNoticeAfterSeconds)}`}`,
    stopSeconds !== null &&
      `Time to stop    ${spellSeconds(stopSeconds)} from ${stoppedOn === 'notice' ? 'the notice' : 'SIGTERM'}`,
    secondsLeft !== null && `Time left       ${spellSeconds(secondsLeft)}`,
    ...verdict.warnings.map((warning) => `Warning         ${warning}`),
  ];
  console.log(`\n${verdict.passed ? 'PASS' : 'FAIL'}  ${verdict.summary}`);
  for (const fact of facts) if (fact) console.log(`  ${fact}`);
}

export async function runRehearse(command: string[], flags: RehearseFlags): Promise<void> {
  const { event, strict = false } = flags;
  const isText = flags.format === 'text';
  const waits = waitsOf(flags);
  const { cloud, findings, ...answer } = machineFromFlags(flags.machine, flags);
  const simulator = memorySimulator();
  const control = new SimulatorControl((call) => simulator.sendFromOutside(call));
  const [id = ''] = await control.load({ vms: [fleetEntryOf(cloud, answer)] });
  const vm = await control.vm(id);
  if (isText) {
    console.log(`Rehearsing ${event} on a simulated ${vm.machine}.\n${vm.outcome.summary}`);
    for (const finding of findings) console.log(`${finding.severity}: ${formatFinding(finding)}`);
    console.log();
  }

  const timeline: Moment[] = [];
  const onMoment = isText ? printMoment : (moment: Moment) => void timeline.push(moment);
  const rehearsal = new Rehearsal(control, vm, {
    command,
    event,
    ...waits,
    signal: interruption(),
    onMoment,
  });
  const verdict = verdictOf(await rehearsal.run(), { strict });
  const { machine, policy, outcome } = vm;
  if (isText) printVerdict(verdict);
  else printJson({ cloud, machine, policy, outcome, findings, event, timeline, verdict });
  process.exitCode = verdict.passed ? EXIT.fine : EXIT.foundErrors;
}
