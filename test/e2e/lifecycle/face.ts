/** What the lifecycle suite asks of an engine, so that the faces cannot drift apart. */

/** An output of another resource of the program. */
export const ref = (resource: string, output: string) => ({ $ref: resource, output });

/** A value that is not known until another resource of the program has been created. */
export const after = (resource: string, value: unknown) => ({ $after: resource, value });

export interface Declaration {
  /** Such as `gce.MaintenancePolicy`. */
  type: string;
  /** In camel case. Any argument, or element of one, may be a `ref` or an `after`. */
  args: Record<string, unknown>;
  dependsOn?: string[];
}

/** Resources by name, each after those that it refers to. */
export type Program = Record<string, Declaration>;

export interface Result {
  ok: boolean;
  /** By resource. Those that stay as they are do not appear. */
  changes: Record<string, 'create' | 'update' | 'replace' | 'delete'>;
  errors: string;
  warnings: string;
}

/** Each run refreshes first, unless told not to. */
export interface Stack {
  /** The `simulator` setting of later runs. Without one they are on the real cloud, with no credentials. */
  simulator: string | undefined;
  plan(program: Program, options?: { refresh?: boolean }): Promise<Result>;
  apply(program: Program): Promise<Result>;
  destroy(): Promise<Result>;
  /** What state holds of each resource, in camel case, without absent members. */
  state(): Record<string, Record<string, unknown>>;
  /** Adopts the resources of `program`, given the id of each. */
  import?(program: Program, ids: Record<string, string>): Promise<Result>;
}

export interface Face {
  /** An attribute as this face's messages spell it. */
  spell(attribute: string): string;
  canImport: boolean;
  /** An empty stack. */
  open(simulator: string | undefined): Stack | Promise<Stack>;
}
