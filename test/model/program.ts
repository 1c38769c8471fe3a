/** What the user has written: at most one fleet, and policies of their own for the VMs that it excludes. */
import { nameOfVm } from './sequences';

function respelled(value) {
  if (typeof value === 'number') return value % 60 === 0 ? `${value / 60}m0s` : `${value}s`;
  if (typeof value === 'boolean') return value;
  return value === value.toLowerCase() ? value.toUpperCase() : value.toLowerCase();
}

export class Program {
  /** Each is `{ name, fields }`, with a `slot` and a `machine` if it is a VM's own and a `tier` if it is the fleet. */
  resources = [];
  #isRespelled = false;
  #names = 0;

  constructor(cloud) {
    this.cloud = cloud;
  }

  /** False if the step is not an edit. */
  edit(step) {
    const chosen = this.resources[step.resource % this.resources.length];
    switch (step.do) {
      case 'own policy':
        return this.#put({ slot: step.slot, fields: step.fields, machine: step.machine });
      case 'fleet':
        return this.#put({ tier: step.tier, fields: step.intent });
      case 'drop a field': {
        const fields = Object.entries(chosen?.fields ?? {});
        fields.splice(step.field % fields.length, 1);
        return !chosen || this.#put({ ...chosen, fields: Object.fromEntries(fields) });
      }
      case 'rename':
        return !chosen || this.#put({ ...chosen, name: this.#newName() });
      case 'back to the fleet':
        this.resources = this.resources.filter((each) => each !== chosen || each.slot === undefined);
        return true;
      case 'respell':
        this.respell();
        return true;
      default:
        return false;
    }
  }

  respell() {
    this.#isRespelled = !this.#isRespelled;
  }

  /** As an engine takes it. `ids` and `vms` are by slot. */
  declarations(ids, vms) {
    const { cloud } = this;
    const owned = this.resources.flatMap(({ slot }) => slot ?? []);
    const declare = ({ slot, tier, machine }) => {
      if (slot === undefined) {
        const exclude = this.#isRespelled ? owned.toReversed().map(nameOfVm) : owned.map(nameOfVm);
        return ['FleetPolicy', { ...cloud.scope, labels: { tier }, exclude }];
      }
      const describe = { resource: cloud.declareWithId, 'hand-written': cloud.declare }[machine];
      const instance = this.#isRespelled ? cloud.linkOf(ids[slot]) : ids[slot];
      return ['MaintenancePolicy', { instance, machine: vms[slot] && describe?.(vms[slot]) }];
    };
    return Object.fromEntries(
      this.resources.map((resource) => {
        const [type, args] = declare(resource);
        for (const [name, value] of Object.entries(resource.fields))
          args[name] = this.#isRespelled ? respelled(value) : value;
        return [resource.name, { type: `${cloud.name}.${type}`, args }];
      }),
    );
  }

  #newName = () => `policy-${++this.#names}`;

  #put(resource) {
    const index = this.resources.findIndex(({ slot }) => slot === resource.slot);
    const named = { name: this.resources[index]?.name ?? this.#newName(), ...resource };
    this.resources = index < 0 ? [...this.resources, named] : this.resources.with(index, named);
    return true;
  }
}
