import { recommend, type Advisor } from '../policy/advisor';
import { GCE_ADVISOR } from '../policy/gce/advisor';
import { checkInputs } from '../policy/inputs';
import { OUTCOME } from '../policy/outcome';
import { keysOf, mapValues, pick } from '../policy/records';
import { computed, STRING, type Attributes } from '../policy/schema/shape';
import { containsUnknown, UNKNOWN } from '../policy/unknown';
import { YANDEX_ADVISOR } from '../policy/yandex/advisor';
import type { DataSource } from './resource';

function recommendationOf(advisor: Advisor): DataSource {
  const { cloud, title, intentFields } = advisor.model;
  const inputs: Attributes = { ...advisor.machineAttributes, ...intentFields };
  const outputs: Attributes = {
    settings: computed(
      advisor.settingsShape,
      "Arguments for the official VM resource, in that resource's own spelling.",
    ),
    outcome: computed(OUTCOME, 'What host events will do to a VM with these settings.'),
    unmet: computed(STRING, 'Why the machine cannot have all that was asked. Absent if it can.', {
      mayBeAbsent: true,
    }),
  };

  const read: DataSource['read'] = (config, dialect) => {
    const given = pick(config, keysOf(inputs));
    if (containsUnknown(given)) {
      const findings = checkInputs(inputs, config, dialect);
      return { findings, state: { ...given, ...mapValues(outputs, () => UNKNOWN) } };
    }
    const { findings, answer } = recommend(advisor, config, dialect);
    return { findings, state: { ...given, ...(answer && pick(answer, ['settings', 'outcome', 'unmet'])) } };
  };

  return {
    cloud,
    name: 'Recommendation',
    functionName: 'recommend',
    description: `The maintenance settings that suit a ${title} machine and an intent, to pass to the official VM resource at creation. It makes no request.`,
    attributes: { ...inputs, ...outputs },
    validate: (config, dialect) => read(config, dialect).findings,
    read,
  };
}

export const GCE_RECOMMENDATION = recommendationOf(GCE_ADVISOR);
export const YANDEX_RECOMMENDATION = recommendationOf(YANDEX_ADVISOR);
