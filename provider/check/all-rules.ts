import { GCE } from '../policy/gce/model';
import type { RuleInfo } from '../policy/rule';
import { YANDEX } from '../policy/yandex/model';
import { LIFECYCLE_RULES } from '../resources/rules';
import { CHECK_RULES } from './rules';

/** Every rule that a finding can name, by its id. */
export const ALL_RULES: ReadonlyMap<string, RuleInfo> = new Map(
  [...GCE.rules, ...YANDEX.rules, ...CHECK_RULES, ...LIFECYCLE_RULES].map((rule) => [rule.id, rule]),
);
