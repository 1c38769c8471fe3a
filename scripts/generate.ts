// Writes every generated file. With --check it writes nothing, and fails if one is out of date.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { format, resolveConfig } from 'prettier';
import { ROOT } from './root';

/** File contents by path, from the top of the checkout. */
export type GeneratedFiles = Record<string, string>;

interface Generator {
  generate(): GeneratedFiles | Promise<GeneratedFiles>;
}

async function main(checkOnly: boolean): Promise<void> {
  const directory = path.join(__dirname, 'generators');
  for (const name of readdirSync(directory).filter((file) => file.endsWith('.ts'))) {
    const generator = (await import(path.join(directory, name))) as Generator;
    for (const [file, draft] of Object.entries(await generator.generate())) {
      const filepath = path.join(ROOT, file);
      const content = await format(draft, { ...(await resolveConfig(filepath)), filepath });
      if (existsSync(filepath) && readFileSync(filepath, 'utf8') === content) continue;
      if (checkOnly) {
        console.error(`${file} is out of date. Run: npm run generate`);
        process.exitCode = 1;
      } else {
        mkdirSync(path.dirname(filepath), { recursive: true });
        writeFileSync(filepath, content);
      }
    }
  }
}

void main(process.argv.includes('--check'));
