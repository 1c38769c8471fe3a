// `npm run bench [-- SUITE...]`: prints a Markdown table. docs/performance.md has the method.
import { availableParallelism, cpus } from 'node:os';
import { either } from '../provider/policy/text';
import { synthesis } from './suites/cdktf';
import { checking } from './suites/check';
import { fleetGrowth } from './suites/fleets';
import { fleet, manyPolicies, onePolicy } from './suites/peer';
import { previews } from './suites/pulumi';
import { page, serving, simulating } from './suites/simulator';
import { watching } from './suites/watch';
import { formatRow, HEADING, type Suite } from './support/report';

const SUITES: Record<string, Suite> = {
  'one-policy': onePolicy,
  'many-policies': manyPolicies,
  fleet,
  pulumi: previews,
  check: checking,
  simulator: simulating,
  serve: serving,
  watch: watching,
  'fleet-growth': fleetGrowth,
  page,
  cdktf: synthesis,
};

async function main(names: string[]): Promise<void> {
  const suites = names.map((name) => {
    const suite = SUITES[name];
    if (suite) return suite;
    throw new Error(`There is no suite ${name}. Choose ${either(Object.keys(SUITES))}.`);
  });
  console.log(
    `Node.js ${process.version}, ${availableParallelism()} cores of ${String(cpus()[0]?.model)}\n\n${HEADING}`,
  );
  for (const suite of suites) for await (const row of suite()) console.log(formatRow(row));
}

const chosen = process.argv.slice(2);
void main(chosen.length > 0 ? chosen : Object.keys(SUITES));
