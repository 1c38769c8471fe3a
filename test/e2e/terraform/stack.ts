/** The lifecycle suite's programs, run by Terraform or OpenTofu. */
import { existsSync, writeFileSync } from 'node:fs';
import { isRecord, mapValues } from '../../../provider/policy/records';
import { fromTerraform, terraformName } from '../../../provider/policy/schema/terraform-form';
import { RESOURCES } from '../../../provider/resources/resources';
import { byTypeName } from '../../../provider/terraform/schema';
import { Workspace } from '../../support/terraform';
import type { Face, Program, Stack } from '../lifecycle/face';

const TYPES = byTypeName(RESOURCES);

function addressIn(program: Program, resource: string) {
  const [typeName] = Object.entries(TYPES).find(
    ([, { cloud, name }]) => `${cloud}.${name}` === program[resource].type,
  );
  return `${typeName}.${resource}`;
}

function expression(program: Program, value) {
  if (Array.isArray(value)) return `[${value.map((item) => expression(program, item)).join(', ')}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  if (value.$ref) return `${addressIn(program, value.$ref)}.${terraformName(value.output)}`;
  if (value.$after)
    return `${addressIn(program, value.$after)}.id == "" ? null : ${expression(program, value.value)}`;
  return objectOf(program, value, JSON.stringify);
}

function objectOf(program: Program, members, spellKey) {
  const lines = Object.entries(mapValues(members, (value) => value)).map(
    ([key, value]) =>
      `${spellKey(key)} = ${key === 'machine' && !value.$ref ? objectOf(program, value, terraformName) : expression(program, value)}\n`,
  );
  return `{\n${lines.join('')}}`;
}

function resourceBlock(program: Program, resource: string) {
  const { args, dependsOn = [] } = program[resource];
  const dependencies = `depends_on = [${dependsOn.map((name) => addressIn(program, name)).join(', ')}]`;
  const [typeName] = addressIn(program, resource).split('.');
  const body = objectOf(program, args, terraformName).replace(/\}$/, `${dependencies}\n}`);
  return `resource "${typeName}" "${resource}" ${body}\n`;
}

class TerraformStack implements Stack {
  #workspace;

  constructor(
    engine,
    public simulator,
  ) {
    this.#workspace = new Workspace(engine, { simulator: '' }).configure('');
  }

  plan = (program, { refresh = true } = {}) => this.#run(program, ['plan', `-refresh=${refresh}`]);
  apply = (program) => this.#run(program, ['apply', '-auto-approve']);
  destroy = () => this.#run(undefined, ['destroy', '-auto-approve']);

  import(program, ids) {
    const blocks = Object.entries(ids).map(
      ([resource, id]) => `import {\nto = ${addressIn(program, resource)}\nid = "${id}"\n}\n`,
    );
    return this.#run(program, ['apply', '-auto-approve'], blocks);
  }

  state() {
    if (!existsSync(this.#workspace.path('terraform.tfstate'))) return {};
    const { resources } = JSON.parse(this.#workspace.read('terraform.tfstate'));
    return Object.fromEntries(
      resources.flatMap(({ type, name, instances }) =>
        instances.map(({ attributes }) => [name, fromTerraform(TYPES[type].attributes, attributes)]),
      ),
    );
  }

  async #run(program, command, moreBlocks = []) {
    const workspace = this.#workspace;
    const simulator = JSON.stringify(this.simulator ?? null);
    writeFileSync(workspace.path('provider.tf'), `provider "hostward" { simulator = ${simulator} }\n`);
    if (program) {
      const blocks = Object.keys(program).map((resource) => resourceBlock(program, resource));
      workspace.configure([...blocks, ...moreBlocks].join(''));
    }
    const { code, changes, errors, warnings } = await workspace.events(...command);
    const texts = (diagnostics) => diagnostics.map(({ text }) => text).join('\n');
    return {
      ok: code === 0,
      changes: Object.fromEntries(
        Object.entries(changes).map(([address, action]) => [address.split('.')[1], action]),
      ),
      errors: texts(errors),
      warnings: texts(warnings),
    };
  }
}

export const terraformFace = (engine): Face => ({
  spell: terraformName,
  canImport: true,
  open: (simulator) => new TerraformStack(engine, simulator),
});
