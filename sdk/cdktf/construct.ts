/** What every construct adds to its binding. */
import { Annotations, TerraformResource, type TerraformDataSource, type TerraformMetaArguments } from 'cdktf';
import { CAMEL_CASE } from '../../provider/policy/dialect';
import { blocks, formatFinding, type Finding } from '../../provider/policy/finding';
import { isRecord, mapValues, type Values } from '../../provider/policy/records';
import { fromTerraform } from '../../provider/policy/schema/terraform-form';
import { UNKNOWN } from '../../provider/policy/unknown';
import { DATA_SOURCES } from '../../provider/resources/data-sources';
import type { DataSource, Resource } from '../../provider/resources/resource';
import { RESOURCES } from '../../provider/resources/resources';
import { byTypeName } from '../../provider/terraform/schema';
import { bindingValues } from './arguments';
import { knownAttributes } from './known-attributes';

const DECLARED = byTypeName([...RESOURCES, ...DATA_SOURCES]);

const META_ARGUMENTS: Record<keyof TerraformMetaArguments, true> = {
  connection: true,
  count: true,
  dependsOn: true,
  forEach: true,
  lifecycle: true,
  provider: true,
  provisioners: true,
};

const declarationOf = (typeName: string): Resource | DataSource =>
  DECLARED[typeName] as Resource | DataSource;

export function bindingConfig<Config>(
  Binding: { tfResourceType: string; new (scope: never, id: string, config: Config): unknown },
  args: object,
): Config {
  return bindingValues(declarationOf(Binding.tfResourceType).attributes, args) as Config;
}

/** The VM resource behind a `machine`: one given whole, or a simulated VM whose `machine` was given. */
function vmBehind(argument: unknown): TerraformResource | undefined {
  if (TerraformResource.isTerraformResource(argument)) return argument;
  const isMachineOutput = isRecord(argument) && argument.terraformAttribute === 'machine';
  return isMachineOutput ? vmBehind(argument.terraformResource) : undefined;
}

function findingsOf(element: TerraformResource | TerraformDataSource, args: Values): Finding[] {
  const declared = declarationOf(element.terraformResourceType);
  const { attributes } = declared;
  const synthesised = knownAttributes(element);
  const vm = synthesised.machine === UNKNOWN ? vmBehind(args.machine) : undefined;
  const config = fromTerraform(attributes, { ...synthesised, ...(vm && { machine: knownAttributes(vm) }) });
  // A binding drops a misspelt argument in silence.
  const strangers = mapValues(args, (value, name) =>
    name in attributes || name in META_ARGUMENTS ? undefined : value,
  );
  return declared.validate({ ...config, ...strangers }, CAMEL_CASE);
}

/** At synth, when no more can be set on it: errors stop the app, and warnings become annotations. */
export function checkAtSynth(element: TerraformResource | TerraformDataSource, args: object): void {
  element.node.addValidation({
    validate() {
      const findings = findingsOf(element, args as Values);
      for (const finding of findings.filter((each) => !blocks(each)))
        Annotations.of(element).addWarning(formatFinding(finding));
      return findings.filter(blocks).map(formatFinding);
    },
  });
}
