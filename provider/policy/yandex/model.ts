import type { CloudModel } from '../model';
import { DECLARED_YANDEX_VM, readDeclaredYandexVm } from './declared';
import { resolveYandexIntent, YANDEX_INTENT_FIELDS, type YandexIntent } from './intent';
import { describeMachine, type YandexMachine } from './machine';
import { yandexOutcome } from './outcome';
import { NO_POLICY, YANDEX_FIELDS, type YandexPolicy } from './policy';
import { YANDEX_RULES } from './rules';
import { parseYandexVmId } from './vm-id';

export const YANDEX: CloudModel<YandexMachine, YandexPolicy, YandexIntent> = {
  cloud: 'yandex',
  title: 'Yandex Cloud',
  fields: YANDEX_FIELDS,
  intentFields: YANDEX_INTENT_FIELDS,
  rules: YANDEX_RULES,
  declaredShape: DECLARED_YANDEX_VM,
  typeAttribute: 'platformId',
  groupAdvice:
    "A group's template takes no maintenance policy. To silence this, select by a label that they lack.",
  readDeclared: readDeclaredYandexVm,
  parseVmId: parseYandexVmId,
  describe: describeMachine,
  omittedPolicy: () => NO_POLICY,
  defaultPolicy: () => NO_POLICY,
  outcome: yandexOutcome,
  resolveIntent: resolveYandexIntent,
  whyLockedWhileRunning: () => undefined,
};
