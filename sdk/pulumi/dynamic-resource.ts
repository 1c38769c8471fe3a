import { randomUUID } from 'node:crypto';
import * as pulumi from '@pulumi/pulumi';
import { mapValues, type Values } from '../../provider/policy/records';
import type { Shape } from '../../provider/policy/schema/shape';
import { PROVIDER_CODE, providerStub, RUN_CONTEXT } from '../../provider/pulumi/dynamic-stub';
import { faultsInSettings } from '../../provider/pulumi/settings';
import { resourceNamed } from '../../provider/resources/resources';

const CONFIG_PREFIX = 'hostward:';

/**
 * The members that a shape names, each as an input of its own. Pulumi would send a whole resource as its
 * id, and an output with one unknown member as one unknown.
 */
function takeApart(shape: Shape | undefined, value: unknown): unknown {
  if (shape?.kind !== 'object' || typeof value !== 'object' || value === null) return value;
  if (Object.keys(shape.attributes).length === 1) return value;
  const whole = (value instanceof Promise ? pulumi.output(value) : value) as Values;
  return mapValues(shape.attributes, (attribute, name) => takeApart(attribute.shape, whole[name]));
}

/** An output would make the resource depend on its parent, and even a promise is costly, so most are plain text. */
function urnOf(name: string, type: string, parent: pulumi.Resource | undefined): string | Promise<string> {
  if (!parent) return `urn:pulumi:${pulumi.getStack()}::${pulumi.getProject()}::${type}::${name}`;
  return new Promise((resolve) => {
    pulumi.createUrn(name, type, parent).apply(resolve);
  });
}

function secretsAmong(inputs: Values): Promise<string[] | undefined> | undefined {
  const names = Object.keys(inputs).filter((name) => typeof inputs[name] === 'object');
  if (names.length === 0) return undefined;
  return Promise.all(names.map((name) => pulumi.isSecret(pulumi.output(inputs[name])))).then((areSecret) =>
    areSecret.includes(true) ? names.filter((_, index) => areSecret[index]) : undefined,
  );
}

const targets = new WeakMap<object, string>();

/** A name for an output, the same each time. All unknowns look alike to the provider. */
function targetOf(instance: unknown): string | undefined {
  if (!pulumi.Output.isInstance(instance)) return undefined;
  if (!targets.has(instance)) targets.set(instance, randomUUID());
  return targets.get(instance);
}

function stackSimulator(): string | undefined {
  const settings = Object.fromEntries(
    Object.entries(pulumi.runtime.allConfig())
      .filter(([key]) => key.startsWith(CONFIG_PREFIX))
      .map(([key, value]) => [key.slice(CONFIG_PREFIX.length), value]),
  );
  const [fault] = faultsInSettings(settings);
  if (fault !== undefined)
    throw new pulumi.RunError(`In the stack's configuration, ${CONFIG_PREFIX}${fault}`);
  return settings.simulator;
}

/** A dynamic resource whose provider is a constant stub, so that no closure is serialised into state. */
export abstract class DynamicResource extends pulumi.CustomResource {
  protected constructor(kind: string, name: string, args: object, opts: pulumi.CustomResourceOptions = {}) {
    if (opts.import !== undefined || opts.id !== undefined) {
      throw new pulumi.RunError(
        `${kind} "${name}": a dynamic provider cannot import or look up a resource. Declare it as it is, or use hostward's plugin.`,
      );
    }
    const { attributes } = resourceNamed(kind);
    const type = `pulumi-nodejs:dynamic/hostward:${kind}`;
    const outputs = Object.keys(attributes).filter((key) => key !== 'id');
    const inputs = mapValues({ ...args }, (value, key) => takeApart(attributes[key]?.shape, value));
    // The engine's own wildcard would take the run's context too.
    const ignoreChanges = opts.ignoreChanges?.includes('*') ? outputs : opts.ignoreChanges;
    const props = {
      ...Object.fromEntries(outputs.map((key) => [key, undefined])),
      ...inputs,
      [PROVIDER_CODE]: providerStub(kind),
      [RUN_CONTEXT]: {
        urn: urnOf(name, type, opts.parent),
        secrets: secretsAmong(inputs),
        unknownTarget: targetOf(inputs.instance),
        ignoreChanges,
        preview: pulumi.runtime.isDryRun(),
        simulator: stackSimulator(),
      },
    };
    // Pulumi formats four stack traces for each property, to explain leaked promises. That is a fifth of a preview.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    try {
      super(type, name, props, { ...opts, ignoreChanges });
    } catch (error) {
      // Such as a transformation's, which must still lead to the program's line.
      Error.stackTraceLimit = stackTraceLimit;
      if (error instanceof Error) Error.captureStackTrace(error);
      throw error;
    } finally {
      Error.stackTraceLimit = stackTraceLimit;
    }
  }
}
