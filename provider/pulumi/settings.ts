import { CAMEL_CASE } from '../policy/dialect';
import { formatFinding } from '../policy/finding';
import { checkInputs } from '../policy/inputs';
import { mapValues, type Values } from '../policy/records';
import { SETTINGS } from '../resources/settings';

/** The settings that the engine itself adds to a provider's. */
const ENGINE_SETTING = /^(version|plugin[A-Z]\w*|__\w+)$/;

/** A misspelt `simulator` must not pass for none, which means the real cloud. */
export function faultsInSettings(settings: Values): string[] {
  const given = mapValues(settings, (value, name) => (ENGINE_SETTING.test(name) ? undefined : value));
  return checkInputs(SETTINGS, given, CAMEL_CASE).map(formatFinding);
}
