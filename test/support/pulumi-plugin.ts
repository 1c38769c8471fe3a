import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { hostward, scratchDirectory } from './process';
import { PulumiStack } from './pulumi';

export const tokenOf = (type) => `hostward:${type.replace('.', ':')}`;

/** Registers resources as an SDK that is generated from schema.json does. */
export const SCHEMA_SDK = `const pulumi = require('@pulumi/pulumi');
const schema = require('hostward/schema.json');
const declare = (type, name, args, options) => {
  const token = 'hostward:' + type.replace('.', ':');
  const outputs = Object.keys(schema.resources[token].properties).map((key) => [key, undefined]);
  const properties = { ...Object.fromEntries(outputs), ...args };
  return new pulumi.CustomResource(token, name, properties, { version: schema.version, ...options });
};`;

const LISTED_PROGRAM = `require(${JSON.stringify(path.join(__dirname, 'pulumi-program.cjs'))})(declare);`;

let plugins;

async function install() {
  const directory = scratchDirectory();
  const { code, output } = await hostward(['install', 'pulumi', '--dir', directory]);
  if (code !== 0) throw new Error(output);
  return directory;
}

/** A stack on the plugin, which is installed once for each test file. */
export class PluginStack extends PulumiStack {
  /** Without a `program`, each run declares what it is given. */
  async init({ program = LISTED_PROGRAM } = {}) {
    mkdirSync(this.path('.pulumi-home'));
    symlinkSync(await (plugins ??= install()), this.path('.pulumi-home/plugins'));
    return super.init({ source: `${SCHEMA_SDK}\n${program}` });
  }

  /** Replaces the program, which may use `pulumi` and `declare`. */
  write(program) {
    writeFileSync(this.path('index.js'), `${SCHEMA_SDK}\n${program}`);
  }

  import(program, ids) {
    const resources = Object.entries(ids).map(([name, id]) => ({
      type: tokenOf(program[name].type),
      name,
      id,
    }));
    writeFileSync(this.path('import.json'), JSON.stringify({ resources }));
    const options = ['--yes', '--skip-preview', '--protect=false', '--generate-code=false'];
    return this.run(['import', '--file', 'import.json', ...options]);
  }
}
