import type { CloudName } from '../../policy/model';
import { OUTCOME } from '../../policy/outcome';
import { mapValues, type Values } from '../../policy/records';
import { computed, objectOf, optional, required, STRING } from '../../policy/schema/shape';
import type { Attribute, Attributes } from '../../policy/schema/shape';
import type { Model } from '../model';

const VM_REFERENCE: Record<CloudName, string> = {
  gce: 'The VM, as `projects/PROJECT/zones/ZONE/instances/NAME` or by its self link.',
  yandex: 'The id of the VM.',
};

/** The policy fields of a declared VM are left out: its resource reports whatever was last written, also by us. */
export function machineMeaning(model: Model): Attribute['meaning'] {
  return (declared) => {
    const { uid, machine } = model.readDeclared(declared as Values);
    return { uid, machine };
  };
}

export function policyAttributes(model: Model): Attributes {
  const fields: Attributes = model.fields;
  const effective = objectOf(
    'EffectivePolicy',
    mapValues(fields, ({ shape }, name) =>
      computed(
        shape.kind === 'duration' ? STRING : shape,
        `The VM's \`${name}\`, in its canonical spelling.`,
      ),
    ),
  );
  return {
    instance: required(STRING, VM_REFERENCE[model.cloud], {
      replaces: true,
      meaning: (reference) => model.parseVmId(reference as string),
    }),
    machine: optional(
      model.declaredShape,
      "The VM as this program declares it: the official provider's VM resource, or a simulated VM's `machine`. It lets a plan judge a VM that is about to be created, replaced or reshaped. Default: the VM is read.",
      { meaning: machineMeaning(model) },
    ),
    ...fields,
    id: computed(STRING, 'The id of the VM.'),
    uniqueId: computed(
      STRING,
      'The unique id of the VM, which tells it from an earlier one of the same name.',
    ),
    effective: computed(
      effective,
      'The whole policy of the VM, with the fields that this resource leaves alone.',
    ),
    outcome: computed(OUTCOME, 'What the VM will do at planned maintenance and at a host error.'),
  };
}
