import type { Backend } from '../../backend';
import type { Vm } from '../../cloud/client';
import type { Values } from '../../policy/records';
import type { Attribute, Attributes } from '../../policy/schema/shape';
import type { Model } from '../model';

export type LiveVm = Vm<Values, Values>;

/** What is particular to one cloud's simulated VMs. `config` is the resource's arguments, `declared` the VM in its declared shape. */
export interface InstanceDriver {
  readonly model: Model;
  readonly zone: { name: string; attribute: Attribute };
  /** The arguments that describe the machine, with its type first. */
  readonly options: Attributes;
  /** The member of the declared shape that holds the unique id. */
  readonly uidMember: string;

  /** Any argument or policy field may be unknown. */
  declare(config: Values, policy: Values): Values;
  /** The arguments of a VM that exists. */
  optionsOf(vm: LiveVm): Values;
  /** Absent where only the cloud can tell. */
  idOf(config: Values, uid?: string): string | undefined;
  findByName?(backend: Backend, config: Values): Promise<{ id: string } | undefined>;

  /** Resolves to the VM's id. */
  create(backend: Backend, config: Values, declared: Values): Promise<string>;
  power(backend: Backend, id: string, action: 'start' | 'stop'): Promise<unknown>;
  /** The VM is stopped. */
  reshape(backend: Backend, id: string, config: Values, declared: Values): Promise<unknown>;
  relabel(backend: Backend, id: string, labels: unknown): Promise<unknown>;
  remove(backend: Backend, id: string): Promise<unknown>;
}
