import { HostwardError, messageOf } from '../../policy/errors';
import { readAs } from '../read-file';

const LARGEST_FILE_MIB = 16;

function parseJson(text: string): unknown {
  try {
    // The round trip refuses what is too deep to be sent.
    return JSON.parse(JSON.stringify(JSON.parse(text)));
  } catch (error) {
    throw new HostwardError(
      error instanceof RangeError
        ? 'It nests too deep.'
        : `It is not JSON. ${messageOf(error).replace(/\s+/g, ' ')}.`,
    );
  }
}

export function readFleetFile(file: string): Promise<unknown> {
  return readAs(file, LARGEST_FILE_MIB, async (text) => {
    if (text.includes('\ufffd')) throw new HostwardError('It is not UTF-8. Save it in that encoding.');
    return /\.json$/i.test(file)
      ? parseJson(text)
      : (await import('../parse-yaml')).parseYaml(text, LARGEST_FILE_MIB);
  });
}
