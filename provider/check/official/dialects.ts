/** How the official providers spell what the rules name, so that a fix can be pasted into their resources. */
import type { Dialect } from '../../policy/dialect';
import { formatGoDuration } from '../../policy/duration';
import { DECLARED_GCE_VM } from '../../policy/gce/declared';
import type { CloudName } from '../../policy/model';
import type { Attributes } from '../../policy/schema/shape';
import { terraformName } from '../../policy/schema/terraform-form';
import { DECLARED_YANDEX_VM } from '../../policy/yandex/declared';
import { PROVIDER_WORDS } from '../../policy/yandex/policy';
import type { Stack } from '../stack';

const DECLARED: Attributes = { ...DECLARED_GCE_VM.attributes, ...DECLARED_YANDEX_VM.attributes };

const inTerraform = (name: string): string => terraformName(name, DECLARED[name]);
const inPulumi = (name: string): string => name;

function google(spell: (name: string) => string, assign: string): Dialect {
  return {
    name: (attribute) => spell(attribute === 'hostErrorTimeout' ? 'hostErrorTimeoutSeconds' : attribute),
    value(attribute, value) {
      if (typeof value !== 'number' || attribute === 'hostErrorTimeout') return JSON.stringify(value);
      const duration = `{ seconds${assign} ${value} }`;
      return attribute === 'gracefulShutdown' ? `a ${spell('maxDuration')} of ${duration}` : duration;
    },
  };
}

function yandex(name: Dialect['name']): Dialect {
  const words: Record<string, string> = PROVIDER_WORDS;
  return {
    name,
    value: (_attribute, value) =>
      JSON.stringify(typeof value === 'number' ? formatGoDuration(value) : (words[String(value)] ?? value)),
  };
}

export const OFFICIAL_DIALECTS: Record<Stack['spelling'], Record<CloudName, Dialect>> = {
  snake: { gce: google(inTerraform, ' ='), yandex: yandex(inTerraform) },
  camel: { gce: google(inPulumi, ':'), yandex: yandex(inPulumi) },
};
