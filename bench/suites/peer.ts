/** Beside terraform-provider-google, on the same VMs of one served simulator. */
import { emptyStore, requestsOf, serveStore } from '../support/cloud';
import { pluginMebibytes, seconds, sideBySide, timed } from '../support/measure';
import { run, type Command, type Server } from '../support/process';
import type { Row } from '../support/report';
import {
  BOOT_AND_NETWORK,
  emptyProvider,
  withGoogle,
  withHostward,
  workspace,
  type Workspace,
} from '../support/terraform';

const PEER = "Google's provider";
const BEHAVIOUR = 'variable "behaviour" { default = "MIGRATE" }';

const instances = (count: number): string => `${BEHAVIOUR}
resource "google_compute_instance" "vm" {
  count        = ${count}
  name         = "vm-\${count.index}"
  machine_type = "n2-standard-4"
  labels       = { tier = "bench" }
  scheduling { on_host_maintenance = var.behaviour }
  ${BOOT_AND_NETWORK}
}`;

const policies = (count: number): string => `${BEHAVIOUR}
resource "hostward_gce_maintenance_policy" "vm" {
  count               = ${count}
  instance            = "projects/demo/zones/us-central1-a/instances/vm-\${count.index}"
  on_host_maintenance = var.behaviour
}`;

const FLEET = `resource "hostward_gce_fleet_policy" "all" {
  project = "demo"
  labels  = { tier = "bench" }
  prefer  = "migrate"
}`;

async function bothOn(
  count: number,
  ourSource: string,
): Promise<{ server: Server; ours: Workspace; peer: Workspace }> {
  const server = await serveStore(emptyStore());
  // The peer asks for its metadata at every start, and would back off from an address that does not answer.
  const peer = await workspace(withGoogle(server.url, instances(count)), {
    GCE_METADATA_HOST: new URL(server.url).host,
  });
  const ours = await workspace(withHostward(server.url, ourSource));
  // The peer pauses for seconds after each create, which only setting up has to sit through.
  await run(peer.apply('-parallelism=200'));
  await run(ours.apply());
  return { server, ours, peer };
}

function speed(work: string, [ours, peer]: [number, number], atLeast: number): Row {
  return { work, unit: 's', ours, beside: [PEER, peer], speedUp: true, target: { atLeast } };
}

const changing = (count: number, apply: Command) => (): Promise<number> =>
  timed(async () => {
    if (!(await run(apply)).includes(`${count} changed`))
      throw new Error(`The apply did not change ${count} VMs.`);
  });

export async function* onePolicy(): AsyncGenerator<Row> {
  const { server, ours, peer } = await bothOn(1, policies(1));
  yield speed(
    'Terraform no-op plan, 1 policy',
    await sideBySide(9, seconds(ours.plan), seconds(peer.plan)),
    2,
  );
  server.stop();
}

export async function* manyPolicies(): AsyncGenerator<Row> {
  const { server, ours, peer } = await bothOn(200, policies(200));
  yield speed(
    'Terraform no-op plan, 200 policies',
    await sideBySide(5, seconds(ours.plan), seconds(peer.plan)),
    3,
  );

  const [ourPeak, peerPeak] = await sideBySide(1, pluginMebibytes(ours.plan), pluginMebibytes(peer.plan));
  const work = 'Plugin peak memory, 200 policies';
  yield { work, unit: 'MiB', ours: ourPeak, beside: [PEER, peerPeak], target: { atMost: 0.6 } };

  const empty = await workspace(withHostward(server.url, policies(200)), await emptyProvider());
  const terminating = ({ apply }: Workspace): Command => apply('-var', 'behaviour=TERMINATE');
  // The peer and we each undo the other's change, so every run changes every VM.
  const [peerApply, ourApply, floor] = await sideBySide(
    3,
    changing(200, terminating(peer)),
    changing(200, ours.apply()),
    () => run(empty.apply()).then(changing(200, terminating(empty))),
  );
  yield speed('Terraform apply that changes 200 policies', [ourApply, peerApply], 3);
  yield { work: 'The same beside an empty provider', unit: 's', ours: ourApply, beside: ['that', floor] };
  server.stop();
}

export async function* fleet(): AsyncGenerator<Row> {
  const { server, ours, peer } = await bothOn(1000, FLEET);
  const work = 'Terraform no-op plan, a fleet of 1,000';
  yield speed(work, await sideBySide(3, seconds(ours.plan), seconds(peer.plan)), 25);
  yield {
    work,
    unit: 'requests',
    ours: await requestsOf(server, () => run(ours.plan)),
    target: { atMost: 4 },
  };
  server.stop();
}
