import { Option } from 'commander';

export function formatOption(...extraFormats: string[]): Option {
  return new Option('--format <format>', 'how to print the result')
    .choices(['text', 'json', ...extraFormats])
    .default('text');
}

export function simulatorOption(): Option {
  return new Option('--simulator <dir-or-url>', "a simulator's directory, or the URL of a served one").env(
    'HOSTWARD_SIMULATOR',
  );
}

/** The end of a command's help. */
export function examples(...commandLines: string[]): string {
  return `\nExamples:\n${commandLines.map((line) => `  ${line}`).join('\n')}`;
}
