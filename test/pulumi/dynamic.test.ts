/** What the dynamic route refuses before it needs an engine. */
import { runtime } from '@pulumi/pulumi';
import { dynamicProvider } from '../../provider/pulumi/dynamic';
import { gce } from '../../sdk/pulumi';

const instance = 'projects/demo/zones/us-central1-a/instances/web';
const declaring = (options?) => () => new gce.MaintenancePolicy('web', { instance }, options);

afterEach(() => runtime.setAllConfig({}));

test.each(['import', 'id'])('the option %s points to the plugin', (option) => {
  expect(declaring({ [option]: instance })).toThrow(/cannot import .* use hostward's plugin/);
});

test('a misspelt setting does not mean the real cloud', () => {
  runtime.setAllConfig({ 'gcp:project': 'demo', 'hostward:simulater': '.hostward' });
  expect(declaring()).toThrow(/hostward:simulater: .* Did you mean "simulator"\?/);
});

test("a transformation's error leads to the line of the program", () => {
  const { stackTraceLimit } = Error;
  const refuse = () => {
    throw new Error('No.');
  };
  expect(declaring({ transformations: [refuse] })).toThrow(
    expect.objectContaining({ stack: expect.stringContaining(__filename) }),
  );
  expect(Error.stackTraceLimit).toBe(stackTraceLimit);
});

test("inputs that have lost the run's context are refused with the cause", async () => {
  const { failures } = await dynamicProvider('gce.MaintenancePolicy').check({}, { instance });
  expect(failures).toEqual([{ property: '', reason: expect.stringContaining('A transformation dropped') }]);
});
