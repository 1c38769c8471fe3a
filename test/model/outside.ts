/** The VMs of one sequence, and what others do to them. What the cloud refuses does not happen. */
import { nameOfVm, SLOTS } from './sequences';

function unlessRefused(error) {
  if (error.name !== 'HostwardError') throw error;
}

export class Outside {
  /** By slot. An id outlives its VM. */
  ids = [];

  constructor(cloud, sim) {
    Object.assign(this, { cloud, sim });
  }

  async make(slot, { machine, tier }) {
    this.ids[slot] = await this.sim.addVm({ name: nameOfVm(slot), labels: { tier }, ...machine });
  }

  /** As the cloud's API serves them, by slot. */
  vms = () =>
    Promise.all(
      SLOTS.map((slot) =>
        this.sim.api('GET', `${this.cloud.pathOf(this.ids[slot])}?view=FULL`).catch(unlessRefused),
      ),
    );

  take = (step) => this.#take(step, this.ids[step.slot]).catch(unlessRefused);

  async #take(step, id) {
    const { cloud, sim } = this;
    switch (step.do) {
      case 'outside change':
        return sim.change(id, step.fields);
      case 'relabel':
        return sim.setLabels(id, { tier: step.tier });
      case 'reshape': {
        const [method, action, body] = cloud.reshape(step.type);
        await sim.stop(id);
        return sim.api(method, cloud.pathOf(id) + action, body).finally(() => sim.start(id));
      }
      case 'remake':
        await sim.delete(id).catch(unlessRefused);
        await this.make(step.slot, step.vm);
        return sim.change(this.ids[step.slot], step.fields);
      case 'delete':
        return sim.delete(id);
      case 'host event':
        await sim.fire(id, step.kind);
        return sim.advance(step.seconds);
      default:
        throw new Error(`There is no step "${step.do}".`);
    }
  }
}
