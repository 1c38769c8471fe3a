import { InvalidValue } from '../errors';
import { quote } from '../text';

export function parseYandexVmId(reference: string): string {
  const id = reference.trim();
  if (/^[a-z0-9]{1,50}$/.test(id)) return id;
  throw new InvalidValue(
    `${quote(reference)} does not name a Yandex Cloud VM.`,
    'Give its id, such as "fhm0b28lgfp4tkoa3jl6", not its name.',
  );
}

export const instancePath = (id: string): string => `/compute/v1/instances/${id}`;
