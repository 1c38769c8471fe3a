import { KEYS } from '../../../provider/guest/watch/keys';

const read = (name, body, status = 200) => KEYS.find((key) => key.name === name).read({ status, body });

test.each([
  [200, 'NONE'],
  [200, '"NONE"'],
  [200, ''],
  [200, '{"type":"NONE"}'],
  [404, 'Not Found'],
  [503, '{ "error": "no notifications have been received yet, try again later" }'],
])('%d %j announces nothing', (status, body) => {
  expect(read('upcoming-maintenance', body, status)).toEqual({ value: 'NONE' });
});

test.each([
  { type: 'SCHEDULED', canReschedule: true, windowStartTime: '2030-01-01T08:00:00Z' },
  { maintenanceType: 'SCHEDULED', canReschedule: 'true', windowStartTime: '2030-01-01T08:00:00+00:00' },
  { type: 'SCHEDULED', can_reschedule: 'true', window_start_time: '2030-01-01T10:00:00+02:00' },
])('%j is the same announcement', (fields) => {
  expect(read('upcoming-maintenance', JSON.stringify(fields)).upcoming).toEqual({
    type: 'SCHEDULED',
    canReschedule: true,
    windowStart: '2030-01-01T08:00:00.000Z',
  });
});

test.each([
  ['upcoming-maintenance', 'Service Unavailable', 503],
  ['upcoming-maintenance', '<html>', 200],
  ['upcoming-maintenance', 'null', 200],
  ['upcoming-maintenance', '{"error":"busy"}', 200],
  ['maintenance-event', 'constructor', 200],
  ['preempted', 'TRUE', 500],
])('%s: %j with status %d says nothing either way', (name, body, status) => {
  expect(() => read(name, body, status)).toThrow();
});
