import { seconds, sideBySide } from '../support/measure';
import { node } from '../support/process';
import type { Row } from '../support/report';
import { projectWith } from '../support/project';

const app = (count: number, declare: string): string => `
const { App, TerraformStack, TerraformResource } = require('cdktf');
const app = new App();
const stack = new TerraformStack(app, 'bench', {});
const instance = (i) => 'projects/demo/zones/us-central1-a/instances/vm-' + i;
${declare}
for (let i = 0; i < ${count}; i++) declare('vm-' + i, instance(i));
app.synth();`;

const POLICY = `const { gce, HostwardProvider } = require('hostward/cdktf');
new HostwardProvider(stack, 'hostward', {});
const declare = (id, instance) => new gce.MaintenancePolicy(stack, id, { instance, onHostMaintenance: 'MIGRATE' });`;

const BARE = `const declare = (id, instance) =>
  new TerraformResource(stack, id, { terraformResourceType: 'terraform_data' }).addOverride('input', instance);`;

export async function* synthesis(): AsyncGenerator<Row> {
  for (const count of [1, 1000]) {
    const synth = (declare: string): (() => Promise<number>) =>
      seconds({ ...node('main.js'), cwd: projectWith({ 'main.js': app(count, declare) }) });
    const [ours, bare] = await sideBySide(3, synth(POLICY), synth(BARE));
    const work = `CDKTF synth, ${count === 1 ? '1 policy' : '1,000 policies'}`;
    yield { work, unit: 's', ours, beside: ['as many bare resources', bare] };
  }
}
