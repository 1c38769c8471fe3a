/** Terraform's schema of what a resource declares. */
import { description } from '../../package.json';
import { mapValues } from '../policy/records';
import type { Attribute, Attributes, Shape } from '../policy/schema/shape';
import { terraformName } from '../policy/schema/terraform-form';
import { snakeCase } from '../policy/text';
import type { DataSource, Resource } from '../resources/resource';
import { SETTINGS } from '../resources/settings';
import { MARKDOWN, NESTING, type Response, type Schema, type SchemaAttribute } from './wire/messages';

/** Raise it when stored state needs more than attributes added or dropped. */
export const SCHEMA_VERSION = 0;

export const byTypeName = <T extends Resource | DataSource>(declared: readonly T[]): Record<string, T> =>
  Object.fromEntries(declared.map((item) => [`hostward_${item.cloud}${snakeCase(item.name)}`, item]));

const PRIMITIVES = { string: 'string', duration: 'string', number: 'number', boolean: 'bool' } as const;

function typeConstraint(shape: Shape): unknown {
  if ('element' in shape) return [shape.kind, typeConstraint(shape.element)];
  if (shape.kind !== 'object') return PRIMITIVES[shape.kind];
  const members = Object.entries(shape.attributes).map(([name, attribute]) => [
    terraformName(name, attribute),
    typeConstraint(attribute.shape),
  ]);
  const object = ['object', Object.fromEntries(members)];
  return shape.block ? ['list', object] : object;
}

// Unlike an object type, a nested type may have optional members. That lets a user give a few of them,
// or another provider's whole resource, from which Terraform takes those that are named here.
function typeOf(shape: Shape, computed: boolean): Pick<SchemaAttribute, 'type' | 'nestedType'> {
  const nested = (attributes: Attributes, nesting: number): Pick<SchemaAttribute, 'nestedType'> => ({
    nestedType: { attributes: schemaAttributes(attributes, computed), nesting },
  });
  if (shape.kind === 'object') return nested(shape.attributes, shape.block ? NESTING.list : NESTING.single);
  if ('element' in shape && shape.element.kind === 'object' && !shape.element.block)
    return nested(shape.element.attributes, NESTING[shape.kind]);
  return { type: Buffer.from(JSON.stringify(typeConstraint(shape))) };
}

function schemaAttributes(attributes: Attributes, withinComputed: boolean): SchemaAttribute[] {
  return Object.entries(attributes).map(([name, attribute]) => {
    const presence: Attribute['presence'] = withinComputed ? 'computed' : attribute.presence;
    return {
      name: terraformName(name, attribute),
      ...typeOf(attribute.shape, presence === 'computed'),
      description: attribute.description,
      descriptionKind: MARKDOWN,
      required: presence === 'required',
      optional: presence === 'optional',
      computed: presence === 'computed',
    };
  });
}

function schemaOf({ attributes, description }: Pick<Resource, 'attributes' | 'description'>): Schema {
  return {
    version: SCHEMA_VERSION,
    block: { attributes: schemaAttributes(attributes, false), description, descriptionKind: MARKDOWN },
  };
}

export function providerSchema(
  resources: readonly Resource[],
  dataSources: readonly DataSource[],
): Required<Pick<Response, 'provider' | 'resourceSchemas' | 'dataSourceSchemas'>> {
  return {
    provider: schemaOf({ attributes: SETTINGS, description }),
    resourceSchemas: mapValues(byTypeName(resources), schemaOf),
    dataSourceSchemas: mapValues(byTypeName(dataSources), schemaOf),
  };
}
