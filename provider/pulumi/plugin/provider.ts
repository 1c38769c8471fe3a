/** The provider service: every resource and function of schema.json, under its token. */
import { name as PACKAGE, version } from '../../../package.json';
import { CAMEL_CASE } from '../../policy/dialect';
import { HostwardError } from '../../policy/errors';
import { keysOf, mapValues } from '../../policy/records';
import { quote } from '../../policy/text';
import { DATA_SOURCES } from '../../resources/data-sources';
import type { DataSource, Resource } from '../../resources/resource';
import { RESOURCES } from '../../resources/resources';
import { CallFailure, type UnaryMethod } from '../../wire/grpc';
import { Reporter } from '../reporter';
import type { Log } from '../run';
import { Secrecy } from '../secrecy';
import { faultsInSettings } from '../settings';
import { failure } from './failure';
import { check, create, diff, read, remove, update } from './lifecycle';
import { decodeRequest, encodeResponse, type CallName, type Request, type Response } from './messages';
import { PluginRun } from './plugin-run';
import { decodeProperties, encodeProperties } from './properties';
import { ResourceCall } from './resource-call';
import { tokenOf } from './tokens';

type Handler = (request: Request) => Response | Promise<Response>;

function lookUp<T extends Resource | DataSource>(declared: readonly T[], token: string): T {
  const found = declared.find((each) => tokenOf(each) === token);
  if (found) return found;
  throw new HostwardError(`Release ${version} of ${PACKAGE} has no ${quote(token)}.`);
}

/** A URN ends in `::PARENT$TYPE::NAME`, and only its name may hold more colons in pairs. */
const typeIn = (urn: string): string => urn.split('::')[2]?.split('$').at(-1) ?? '';

async function invoke(run: PluginRun, request: Request): Promise<Response> {
  const source = lookUp(DATA_SOURCES, request.token);
  const inputs = decodeProperties(request.inputs);
  const secrecy = new Secrecy(run, source.attributes, inputs);
  const report = new Reporter(run.log, secrecy);
  try {
    const { findings, state } = source.read(inputs.values, CAMEL_CASE);
    await report.findings(findings);
    const outputs = mapValues(source.attributes, ({ presence }, name) =>
      presence === 'computed' ? state[name] : undefined,
    );
    return { outputs: encodeProperties(outputs, secrecy.isSecret) };
  } catch (error) {
    throw failure(report.reasons(error));
  }
}

function handlers(run: PluginRun): Record<CallName, Handler> {
  const onResource =
    (step: (call: ResourceCall) => Promise<Response>): Handler =>
    (request) => {
      const call = new ResourceCall(run, lookUp(RESOURCES, typeIn(request.urn)), request);
      return step(call).catch((error: unknown) => {
        throw error instanceof CallFailure ? error : failure(call.report.reasons(error));
      });
    };

  return {
    GetPluginInfo: () => ({ version }),
    GetSchema: async () => ({ schema: JSON.stringify((await import('../../../schema.json')).default) }),
    CheckConfig({ inputs }) {
      run.runsProgram = true;
      const faults = faultsInSettings(decodeProperties(inputs).values);
      return { inputs: inputs ?? undefined, failures: faults.map((reason) => ({ reason })) };
    },
    Configure({ inputs }) {
      run.settings = decodeProperties(inputs);
      return { acceptSecrets: true, supportsPreview: true };
    },
    Cancel() {
      run.interrupt();
      return {};
    },
    Invoke: (request) => invoke(run, request),
    Check: onResource(check),
    Diff: onResource(diff),
    Create: onResource(create),
    Update: onResource(update),
    Read: onResource(read),
    Delete: onResource(remove),
  };
}

/** The service's methods, by their gRPC paths. With no `DiffConfig`, no setting ever replaces the provider. */
export function providerService(log: Log): Map<string, UnaryMethod> {
  const calls = handlers(new PluginRun(log));
  return new Map(
    keysOf(calls).map((call) => [
      `/pulumirpc.ResourceProvider/${call}`,
      async (message) => encodeResponse(call, await calls[call](decodeRequest(call, message))),
    ]),
  );
}
