/** The provider service: every resource and data source that is declared, under Terraform's names. */
import { SNAKE_CASE } from '../policy/dialect';
import { HostwardError } from '../policy/errors';
import { blocks } from '../policy/finding';
import { keysOf, type Values } from '../policy/records';
import type { Attributes } from '../policy/schema/shape';
import { fromTerraform, terraformName } from '../policy/schema/terraform-form';
import { quote } from '../policy/text';
import { containsUnknown } from '../policy/unknown';
import type { DataSource, Resource } from '../resources/resource';
import type { Session } from '../resources/session';
import { SETTINGS } from '../resources/settings';
import type { UnaryMethod } from '../wire/grpc';
import { beyondValidation, failureDiagnostics, findingDiagnostic, pathTo } from './diagnostics';
import { apply, importState, plan, read, upgradeState } from './lifecycle';
import { byTypeName, providerSchema } from './schema';
import { plannedState } from './state';
import {
  decodeRequest,
  encodeResponse,
  SEVERITY,
  type CallName,
  type Request,
  type Response,
} from './wire/messages';
import { pack, unpack } from './wire/values';

type Handler = (request: Request) => Response | Promise<Response>;
type Step = (resource: Resource, request: Request, session: Session) => Promise<Response>;

const configOf = (attributes: Attributes, request: Request): Values =>
  fromTerraform(attributes, unpack(request.config) ?? {});

function lookUpIn<T extends Resource | DataSource>(declared: readonly T[]): (request: Request) => T {
  const types = byTypeName(declared);
  return ({ typeName }) => {
    const type = types[typeName];
    if (type) return type;
    throw new HostwardError(`This release of hostward has no ${quote(typeName)}.`);
  };
}

function validate(declared: Resource | DataSource, request: Request): Response {
  const findings = declared.validate(configOf(declared.attributes, request), SNAKE_CASE);
  return { diagnostics: findings.map(findingDiagnostic) };
}

function readDataSource(source: DataSource, request: Request): Response {
  const config = configOf(source.attributes, request);
  const { findings, state } = source.read(config, SNAKE_CASE);
  const diagnostics = beyondValidation(source, config, findings);
  if (findings.some(blocks)) return { diagnostics };
  return {
    diagnostics,
    state: pack(plannedState(source.attributes, state, unpack(request.config) ?? {}, null)),
  };
}

// Taking an unknown simulator for none would send a rehearsal's requests to the real cloud.
function refuseUnknown(settings: Values): Response {
  const diagnostics = keysOf(settings)
    .filter((name) => containsUnknown(settings[name]))
    .map((name) => ({
      severity: SEVERITY.error,
      summary: `${terraformName(name)}: the value is not known until apply, and a plan needs it.`,
      detail: 'Take it from a variable or a local, not from a resource that is yet to be created.',
      attribute: pathTo(terraformName(name)),
    }));
  return { diagnostics };
}

function handlers(
  resources: readonly Resource[],
  dataSources: readonly DataSource[],
): Record<CallName, Handler> {
  const resourceOf = lookUpIn(resources);
  const dataSourceOf = lookUpIn(dataSources);
  const interruption = new AbortController();
  let session: Session | undefined;

  const inSession =
    (step: Step): Handler =>
    (request) => {
      if (!session) throw new HostwardError('The provider was called before it was configured.');
      return step(resourceOf(request), request, session);
    };

  return {
    GetProviderSchema: () => ({
      ...providerSchema(resources, dataSources),
      serverCapabilities: { getProviderSchemaOptional: true },
    }),
    ValidateProviderConfig: () => ({}),
    async ConfigureProvider(request) {
      const settings = configOf(SETTINGS, request);
      if (containsUnknown(settings)) return refuseUnknown(settings);
      // Two of a plan's three starts never get this far, and so load no cloud client.
      const { Session } = await import('../resources/session');
      session = new Session({ ...settings, dialect: SNAKE_CASE, signal: interruption.signal });
      return {};
    },
    StopProvider() {
      interruption.abort(new HostwardError('Interrupted. The next apply finishes what is left.'));
      return {};
    },
    ValidateResourceConfig: (request) => validate(resourceOf(request), request),
    UpgradeResourceState: (request) => upgradeState(resourceOf(request), request),
    ReadResource: inSession(read),
    PlanResourceChange: inSession(plan),
    ApplyResourceChange: inSession(apply),
    ImportResourceState: inSession(importState),
    ValidateDataResourceConfig: (request) => validate(dataSourceOf(request), request),
    ReadDataSource: (request) => readDataSource(dataSourceOf(request), request),
  };
}

function unary(call: CallName, handler: Handler): UnaryMethod {
  return async (message) => {
    try {
      return encodeResponse(call, await handler(decodeRequest(call, message)));
    } catch (error) {
      return encodeResponse(call, { diagnostics: failureDiagnostics(error) });
    }
  };
}

/** The service's methods, by their gRPC paths. */
export function providerService(
  resources: readonly Resource[],
  dataSources: readonly DataSource[],
): Map<string, UnaryMethod> {
  const calls = handlers(resources, dataSources);
  return new Map(keysOf(calls).map((call) => [`/tfplugin6.Provider/${call}`, unary(call, calls[call])]));
}
