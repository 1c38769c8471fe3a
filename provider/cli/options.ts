import { InvalidArgumentError, Option } from 'commander';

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

/** An empty path is most often an unset variable, and would mean the working directory. */
export function directoryOption(description: string): Option {
  return new Option('--dir <dir>', description).argParser((text) => {
    if (text.trim() === '') throw new InvalidArgumentError('Name a directory, or leave the option out.');
    return text;
  });
}

/** The end of a command's help. */
export function examples(...commandLines: string[]): string {
  return `\nExamples:\n${commandLines.map((line) => `  ${line}`).join('\n')}`;
}
