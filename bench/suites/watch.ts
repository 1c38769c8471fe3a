import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { startCloud } from '../../sdk/testing';
import { mebibytes, quantile, reportingMemory, timed } from '../support/measure';
import { finish, hostward, node, start } from '../support/process';
import type { Row } from '../support/report';

const NOTICES = 100;
// Events are hours apart. These come as quickly as leaves the watcher idle in between.
const PAUSE_MS = 300;

export async function* watching(): AsyncGenerator<Row> {
  const cloud = await startCloud({ logsRequests: false });
  const vm = await cloud.addVm({ name: 'trainer', machineType: 'a2-highgpu-1g' });
  const metadata = await cloud.metadata(vm);
  const { command, peakMiB } = reportingMemory(
    hostward('watch', '--metadata-host', metadata.host, '--on-terminate', `kill -USR2 ${process.pid}`),
  );
  const watcher = start(command);
  const ended = finish(watcher, command);
  await sleep(1000);

  const delays: number[] = [];
  while (delays.length < NOTICES) {
    delays.push(await timed(() => Promise.all([once(process, 'SIGUSR2'), cloud.fire(vm, 'maintenance')])));
    await cloud.advance('2h');
    await sleep(PAUSE_MS);
  }
  watcher.kill();
  await ended;
  await cloud.close();

  const work = '`watch`, from the notice to its hook, p99 of 100';
  yield { work, unit: 'ms', ours: 1000 * quantile(delays, 0.99), target: { atMost: 50 } };
  const idle = await mebibytes(node('-e', 'setTimeout(() => {}, 1000)'))();
  yield {
    work: '`watch`, peak memory',
    unit: 'MiB',
    ours: peakMiB(),
    beside: ['idle Node', idle],
    target: { atMost: 1.5 },
  };
}
