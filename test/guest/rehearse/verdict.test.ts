import { verdictOf } from '../../../provider/guest/rehearse/verdict';

test.each([
  ['saw the notice and exits with 0', 0.1, 0, true, 'was ready when the VM was stopped'],
  ['saw the notice and exits with 1', 0.1, 1, false, 'no time is promised'],
  ['missed the notice', undefined, 0, false, 'no time is promised'],
])('at a stop that allows no time, a program that %s', (_, sawNoticeAfterSeconds, code, passed, summary) => {
  const ending = { how: 'exited-late', exit: { code, signal: null }, seconds: 0.1 };
  expect(verdictOf({ noticeSeconds: 60, sawNoticeAfterSeconds, ending }, { strict: false })).toMatchObject({
    passed,
    summary: expect.stringContaining(summary),
    secondsLeft: 0,
  });
});
