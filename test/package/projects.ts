/** The package as a user gets it: built from a clean copy of the sources, and installed far from them. */
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { version as current } from '../../package.json';
import { ROOT, run, scratchDirectory } from '../support/process';

export const tool = (name) => path.join(ROOT, 'node_modules/.bin', name);

export async function succeed(command, args, options) {
  const { code, stdout, output } = await run(command, args, options);
  if (code !== 0) throw new Error(`${command} ${args.join(' ')} ended with ${code}:\n${output}`);
  return stdout;
}

// A package manager must reach its registry. The compilers are gone, so that a native build would fail.
const INSTALLING = {
  NODE_OPTIONS: '',
  CC: 'false',
  CXX: 'false',
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_update_notifier: 'false',
};

async function copySources(edit = (_file, content) => content) {
  const copy = scratchDirectory();
  const listed = await succeed('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: ROOT,
  });
  for (const file of listed.split('\0').filter((name) => name && existsSync(path.join(ROOT, name)))) {
    mkdirSync(path.dirname(path.join(copy, file)), { recursive: true });
    writeFileSync(path.join(copy, file), edit(file, readFileSync(path.join(ROOT, file))));
  }
  return copy;
}

/** Resolves to the path of what `npm pack` makes. */
export async function packTarball() {
  const [cwd, destination] = [await copySources(), scratchDirectory()];
  symlinkSync(path.join(ROOT, 'node_modules'), path.join(cwd, 'node_modules'));
  const printed = await succeed('npm', ['pack', '--silent', '--pack-destination', destination], { cwd });
  return path.join(destination, printed.trim().split('\n').at(-1));
}

/** Resolves to the URL of a repository that holds the sources as the release `version`. */
export async function publishToGit(version) {
  // These are generated, and name the release.
  const cwd = await copySources((file, content) =>
    /^(schema\.json|sdk\/cdktf\/bindings)/.test(file)
      ? String(content).replaceAll(current, version)
      : content,
  );
  await succeed('npm', ['version', version, '--no-git-tag-version', '--ignore-scripts'], { cwd });
  const git = 'git -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false';
  await succeed('sh', ['-ec', `git init -q; git add -A; ${git} commit -qm Release`], { cwd });
  return `git+file://${cwd}#${(await succeed('git', ['rev-parse', 'HEAD'], { cwd })).trim()}`;
}

export class Project {
  directory = scratchDirectory();

  constructor(manager) {
    this.manager = manager;
  }

  install(source) {
    // pnpm builds a git dependency only if it is told to.
    this.write('package.json', { private: true, pnpm: { onlyBuiltDependencies: [`hostward@${source}`] } });
    // It builds in its store, which is then TMPDIR too. A long home folder leaves no room there for a socket.
    if (this.manager === 'pnpm' && source.startsWith('git+'))
      this.write('.npmrc', `store-dir=${path.join(scratchDirectory(), 'long'.repeat(30))}`);
    return this.add(source);
  }

  path = (file) => path.join(this.directory, file);
  read = (file) => readFileSync(this.path(file), 'utf8');

  write(file, content) {
    mkdirSync(path.dirname(this.path(file)), { recursive: true });
    writeFileSync(this.path(file), typeof content === 'string' ? content : JSON.stringify(content));
  }

  add(...packages) {
    const command = this.manager === 'npm' ? 'npm' : tool('pnpm');
    return succeed(command, ['add', ...packages], { cwd: this.directory, env: INSTALLING });
  }

  /** Adds the checkout's copies of packages, which takes no time. */
  link(...packages) {
    for (const name of packages) {
      const link = this.path(`node_modules/${name}`);
      mkdirSync(path.dirname(link), { recursive: true });
      rmSync(link, { recursive: true, force: true });
      symlinkSync(path.join(ROOT, 'node_modules', name), link);
    }
  }

  /** Runs an installed command, or one on PATH. */
  run(command, args, { folder = '.', env = {}, input = '' } = {}) {
    const PATH = `${this.path('node_modules/.bin')}${path.delimiter}${process.env.PATH}`;
    return succeed(command, args, { cwd: this.path(folder), env: { PATH, ...env }, input });
  }
}
