import path from 'node:path';
import { mebibytes, seconds, sideBySide } from '../support/measure';
import { directoryWith, hostward, node, run, type Command } from '../support/process';
import { growth, type Row } from '../support/report';
import { BOOT_AND_NETWORK, withGoogle, workspace } from '../support/terraform';

/** Ten VMs, of which one has a policy that its machine refuses. */
const SOURCE = `locals {
  types = ["e2-medium", "n2-standard-4", "c3-standard-8", "n2d-highmem-16", "c4-standard-4", "t2d-standard-2",
    "n1-standard-8", "c3-standard-8-lssd", "m3-ultramem-32", "a2-highgpu-1g"]
}
resource "google_compute_instance" "vm" {
  count        = 10
  name         = "vm-\${count.index}"
  machine_type = local.types[count.index]
  scheduling { on_host_maintenance = "MIGRATE" }
  ${BOOT_AND_NETWORK}
}`;

interface Plan {
  planned_values: { root_module: { resources: object[] } };
  resource_changes: object[];
}

async function realPlan(): Promise<string> {
  const google = await workspace(withGoogle('http://127.0.0.1:1', SOURCE));
  await run(google.command('plan', '-out', 'plan'));
  return run(google.command('show', '-json', 'plan'));
}

/** The plan with its resources repeated under new addresses and names. */
function planFile(json: string, count: number): string {
  const plan = JSON.parse(json) as Plan;
  const repeat = (entries: object[]): object[] =>
    Array.from({ length: count }, (_, index) => ({
      ...(JSON.parse(
        JSON.stringify(entries[index % entries.length]).replace(/vm-\d+/g, `vm-${index}`),
      ) as object),
      address: `google_compute_instance.vm[${index}]`,
      index,
    }));
  plan.planned_values.root_module.resources = repeat(plan.planned_values.root_module.resources);
  plan.resource_changes = repeat(plan.resource_changes);
  return path.join(directoryWith({ 'plan.json': JSON.stringify(plan) }), 'plan.json');
}

const check = (file: string): Command => ({ ...hostward('check', file), exitCode: 1 });

export async function* checking(): AsyncGenerator<Row> {
  const json = await realPlan();
  const [small, medium, large] = [planFile(json, 10), planFile(json, 1000), planFile(json, 10_000)];
  const parse = node('-e', 'JSON.parse(fs.readFileSync(process.argv[1], "utf8"))', large);

  for (const [unit, measure] of [
    ['s', seconds],
    ['MiB', mebibytes],
  ] as const) {
    const [ours, parsing, tenth] = await sideBySide(
      5,
      measure(check(large)),
      measure(parse),
      measure(check(medium)),
    );
    yield {
      work: '`check`, 10,000 VMs',
      unit,
      ours,
      beside: ['only parsing', parsing],
      target: { atMost: 2 },
    };
    yield growth('`check`', unit, [ours, tenth]);
  }

  const quick = {
    '`explain`': hostward('explain', 'a2-highgpu-1g'),
    '`--help`': hostward('--help'),
    '`check`, 10 VMs': check(small),
  };
  for (const [work, command] of Object.entries(quick)) {
    const [ours, bare] = await sideBySide(21, seconds(command), seconds(node('-e', '0')));
    yield {
      work,
      unit: 'ms',
      ours: ours * 1000,
      beside: ['`node -e 0`', bare * 1000],
      target: { atMost: 3 },
    };
  }
}
