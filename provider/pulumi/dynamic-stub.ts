/** What the SDK's classes tell the dynamic provider. */

export interface RunContext {
  urn: string;
  preview: boolean;
  /** The names of the secret inputs, if there are any: the engine hands them over as plain values. */
  secrets?: string[];
  /** Equal for resources that are given one and the same output as `instance`. */
  unknownTarget?: string;
  ignoreChanges?: string[];
  /** The stack's `hostward:simulator`. */
  simulator?: string;
}

/** The input that holds the `RunContext`. `check` takes it out, so it never reaches state. */
export const RUN_CONTEXT = '__run';

/** The input that holds a dynamic provider's code. */
export const PROVIDER_CODE = '__provider';

/**
 * Pulumi keeps this text in state and runs that copy at refresh and destroy. It names an entry point and
 * nothing else, so it outlives upgrades and moves, and both it and `dynamicProvider` are part of the state format.
 */
export const providerStub = (resource: string): string =>
  `exports.handler = () => require("hostward/pulumi/provider").dynamicProvider(${JSON.stringify(resource)});`;
