import { Activity } from '../../../provider/guest/rehearse/activity';

/** When a program whose processes at each time are `processesAt` first counts as idle for 10 seconds. */
function idleAt(processesAt) {
  const activity = new Activity(processesAt(0).slice(0, 1), 10);
  let now = 0;
  while (!activity.isIdle(processesAt(now), now)) now += 0.5;
  return now;
}

const main = (cpuSeconds = 0) => ({ pid: 1, cpuSeconds });

test.each([
  ['sleeps', () => [main()], 10],
  ['ticks over', (now) => [main(now / 50)], 10],
  ['computes for 30s', (now) => [main(Math.min(now, 30))], 40],
  ['waits 30s for a core', (now) => [{ ...main(), isRunnable: now < 30 }], 40],
  ['runs a hook for 30s', (now) => (now <= 30 ? [main(), { pid: 2, cpuSeconds: 0 }] : [main()]), 40],
  [
    'polls with a new process each second',
    (now) => [main(), { pid: 2 + Math.floor(now), cpuSeconds: 0 }],
    10,
  ],
])('a program that %s', (_, processesAt, seconds) => expect(idleAt(processesAt)).toBe(seconds));

test('time in which nobody looked is not idleness', () => {
  expect(new Activity([main()], 10).isIdle([main()], 11)).toBe(false);
});
