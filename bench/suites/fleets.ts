/** How a fleet in Terraform grows, on the embedded simulator. */
import type { CloudName } from '../../provider/policy/model';
import { storeWith } from '../support/cloud';
import { pluginMebibytes, seconds, sideBySide } from '../support/measure';
import { run, type Command } from '../support/process';
import { growth, type Row } from '../support/report';
import { withHostward, workspace } from '../support/terraform';

const SETTINGS: Record<CloudName, string> = {
  gce: 'project = "demo"\nhost_error_timeout = 90 + 30 * var.round',
  yandex: 'folder_id = "demo"\nprefer = "restart"\nmaintenance_grace_period = 10 + var.round',
};

/** Each apply asks for another value than the last, so it changes every VM. */
async function fleetOf(cloud: CloudName, count: number): Promise<Record<'plan' | 'apply', () => Command>> {
  const source = `variable "round" {}\nresource "hostward_${cloud}_fleet_policy" "all" {\nall = true\n${SETTINGS[cloud]}\n}`;
  const { command, apply } = await workspace(withHostward(await storeWith(count, cloud), source));
  let round = 0;
  await run(apply('-var', 'round=0'));
  return {
    plan: () => command('plan', '-detailed-exitcode', '-var', `round=${round}`),
    apply: () => apply('-var', `round=${++round}`),
  };
}

export async function* fleetGrowth(): AsyncGenerator<Row> {
  for (const [cloud, title] of [
    ['gce', 'Compute Engine'],
    ['yandex', 'Yandex'],
  ] as const) {
    const [large, small] = [await fleetOf(cloud, 10_000), await fleetOf(cloud, 1000)];
    for (const [step, runs] of [
      ['plan', 3],
      ['apply', 1],
    ] as const) {
      for (const [unit, measure] of [
        ['s', seconds],
        ['MiB', pluginMebibytes],
      ] as const) {
        const figures = await sideBySide(
          runs,
          () => measure(large[step]())(),
          () => measure(small[step]())(),
        );
        yield growth(`${title} fleet ${step}`, unit, figures);
      }
    }
  }
}
