/** schema.json: the Pulumi package that the plugin serves, and from which Pulumi generates SDKs. */
import { description, license, name, version } from '../../package.json';
import { inputAttributes } from '../../provider/policy/inputs';
import { mapValues, type Values } from '../../provider/policy/records';
import type { Attribute, Attributes, Shape } from '../../provider/policy/schema/shape';
import { tokenOf } from '../../provider/pulumi/plugin/tokens';
import { DATA_SOURCES } from '../../provider/resources/data-sources';
import type { DataSource, Resource } from '../../provider/resources/resource';
import { RESOURCES } from '../../provider/resources/resources';
import { SETTINGS } from '../../provider/resources/settings';
import type { GeneratedFiles } from '../generate';

const namesWhere = (attributes: Attributes, test: (attribute: Attribute) => boolean): string[] =>
  Object.keys(mapValues(attributes, (attribute) => test(attribute) || undefined));

const requiredInputs = (attributes: Attributes): string[] =>
  namesWhere(attributes, ({ presence }) => presence === 'required');
const alwaysPresent = (attributes: Attributes): string[] =>
  namesWhere(attributes, ({ presence, mayBeAbsent }) => presence !== 'optional' && !mayBeAbsent);

class Package {
  readonly types: Values = {};

  private typeOf(module: string, shape: Shape): Values {
    switch (shape.kind) {
      case 'duration':
        return { oneOf: [{ type: 'string' }, { type: 'number' }] };
      case 'list':
        return { type: 'array', items: this.typeOf(module, shape.element) };
      case 'map':
        return { type: 'object', additionalProperties: this.typeOf(module, shape.element) };
      case 'object': {
        const token = `${name}:${module}:${shape.name}`;
        const properties = this.properties(module, shape.attributes);
        this.types[token] = { type: 'object', properties, required: alwaysPresent(shape.attributes) };
        return { $ref: `#/types/${token}` };
      }
      default:
        return { type: shape.kind };
    }
  }

  properties(module: string, attributes: Attributes): Values {
    return mapValues(attributes, (attribute) => ({
      ...this.typeOf(module, attribute.shape),
      description: attribute.description,
      ...(attribute.replaces && { willReplaceOnChanges: true }),
    }));
  }

  resource({ cloud, description, attributes }: Resource): Values {
    // Every Pulumi resource has an id, which a schema may not declare.
    const outputs = mapValues(attributes, (attribute, key) => (key === 'id' ? undefined : attribute));
    return {
      description,
      inputProperties: this.properties(cloud, inputAttributes(attributes)),
      requiredInputs: requiredInputs(attributes),
      properties: this.properties(cloud, outputs),
      required: alwaysPresent(outputs),
    };
  }

  function({ cloud, description, attributes }: DataSource): Values {
    const outputs = mapValues(attributes, (attribute) =>
      attribute.presence === 'computed' ? attribute : undefined,
    );
    return {
      description,
      inputs: {
        properties: this.properties(cloud, inputAttributes(attributes)),
        required: requiredInputs(attributes),
      },
      outputs: { properties: this.properties(cloud, outputs), required: alwaysPresent(outputs) },
    };
  }
}

export function generate(): GeneratedFiles {
  const schema = new Package();
  const settings = schema.properties('index', SETTINGS);
  const resources = RESOURCES.map((each) => [tokenOf(each), schema.resource(each)] as const);
  const functions = DATA_SOURCES.map((each) => [tokenOf(each), schema.function(each)] as const);
  const content = {
    name,
    version,
    description,
    license,
    config: { variables: settings },
    provider: {
      description: 'Which cloud, or which simulator, resources live in.',
      inputProperties: settings,
    },
    resources: Object.fromEntries(resources),
    functions: Object.fromEntries(functions),
    types: schema.types,
    // An SDK that names its version gets the plugin of that version.
    language: {
      nodejs: { packageName: `pulumi-${name}`, respectSchemaVersion: true },
      python: { respectSchemaVersion: true },
      go: { importBasePath: `pulumi-${name}/sdk/go/${name}`, respectSchemaVersion: true },
    },
  };
  return { 'schema.json': JSON.stringify(content, null, 2) };
}
