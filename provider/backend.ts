import type { Environment } from './cloud/access';
import { GceApi } from './cloud/gce/api';
import { GceClient } from './cloud/gce/client';
import { googleAuthorization } from './cloud/gce/credentials';
import { httpTransport } from './cloud/http-transport';
import type { HttpRequest, Transport } from './cloud/transport';
import { YandexApi } from './cloud/yandex/api';
import { YandexClient } from './cloud/yandex/client';
import { yandexAuthorization } from './cloud/yandex/credentials';
import { HostwardError, messageOf } from './policy/errors';
import { quote } from './policy/text';
import { SimulatorControl } from './simulator/control/client';
import type { Simulator } from './simulator/simulator';
import { locate, type Place } from './simulator/store-location';

const CLOUD = 'cloud';
const SIMULATOR = 'simulator:';
const EMBEDDED_ORIGIN = 'http://localhost';
const CONTROL_TIMEOUT_MS = 300_000;

/** The `simulator` setting that a recorded backend stands for. */
export const simulatorOf = (backend: string): string | undefined =>
  backend === CLOUD ? undefined : backend.slice(SIMULATOR.length);

/** The `simulator` setting in force: the one given, else the environment's. Empty is unset. */
export const chooseSimulator = (
  given: string | undefined,
  env: Environment = process.env,
): string | undefined => given?.trim() || env.HOSTWARD_SIMULATOR?.trim() || undefined;

const describe = (simulator: string | undefined): string =>
  simulator === undefined ? 'the real cloud' : `the simulator ${quote(simulator)}`;

/** Loads late, since only an embedded simulator needs it. */
const simulators = (): typeof import('./simulator/simulator') =>
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  require('./simulator/simulator') as ReturnType<typeof simulators>;

function controlOver(transport: Transport, origin: string): SimulatorControl {
  return new SimulatorControl(async ({ method, url, body }) => {
    const request = { method, url: origin + url, headers: {}, body, timeoutMs: CONTROL_TIMEOUT_MS };
    try {
      return await transport(request as HttpRequest);
    } catch (error) {
      if (error instanceof HostwardError) throw error;
      throw new HostwardError(
        `No simulator answers at ${origin} (${messageOf(error)}). Start one with "hostward sim serve".`,
      );
    }
  });
}

export interface BackendOptions {
  /** A directory or a URL. Absent means the real cloud. */
  simulator?: string;
  signal?: AbortSignal;
  env?: Environment;
  /** Carries the requests of a backend that is not embedded. Default: HTTP. */
  transport?: Transport;
}

/** The real clouds or one simulator, behind the same REST clients. */
export class Backend {
  readonly simulator: string | undefined;
  /** What state records. A relative directory stays relative, so that a project can move. */
  readonly name: string;
  readonly gce: GceClient;
  readonly yandex: YandexClient;
  /** A simulator's clock and its index of names, which no cloud has. */
  readonly control: SimulatorControl | undefined;
  private readonly place: Place;
  private embedded: Simulator | undefined;

  constructor({ simulator, signal, env = process.env, transport: remote = httpTransport }: BackendOptions) {
    this.simulator = simulator;
    this.name = simulator === undefined ? CLOUD : SIMULATOR + simulator;
    this.place = locate(simulator);

    const { origin = EMBEDDED_ORIGIN, directory } = this.place;
    const transport = directory === undefined ? remote : this.embeddedTransport(directory);
    const [google, yandex] =
      simulator === undefined
        ? [googleAuthorization(env, transport, signal), yandexAuthorization(env, transport, signal)]
        : [
            () => ({ baseUrl: `${origin}/compute/v1`, headers: {} }),
            () => ({ baseUrl: origin, headers: {} }),
          ];
    this.gce = new GceClient(new GceApi({ transport, signal, authorize: google }));
    this.yandex = new YandexClient(new YandexApi({ transport, signal, authorize: yandex }));
    this.control = simulator === undefined ? undefined : controlOver(transport, origin);
  }

  /** False for an embedded simulator that nothing has created yet. */
  exists(): boolean {
    const { directory } = this.place;
    return directory === undefined || this.find(directory) !== undefined;
  }

  /** Creates an embedded simulator's store, unless it is there. */
  create(seed?: number): void {
    const { directory } = this.place;
    if (directory !== undefined) this.embedded ??= simulators().openSimulator(directory, seed);
  }

  /** Throws unless this is the backend that state records, so that a VM never counts as gone for being elsewhere. */
  assertIs(recorded: string): void {
    const theirs = simulatorOf(recorded);
    const { origin, directory } = locate(theirs);
    if (origin !== this.place.origin || directory !== this.place.directory) {
      throw new HostwardError(
        `This resource lives in ${describe(theirs)}, but this run is set to ${describe(this.simulator)}. Its state is kept. ${theirs === undefined ? 'Unset the simulator' : `Set the simulator to ${quote(theirs)}`}, or use another stack or workspace.`,
      );
    }
    if (this.exists()) return;
    throw new HostwardError(
      `This resource lives in ${describe(theirs)}, whose store is gone from ${String(directory)}. Its state is kept. Put the directory back, or remove the resource from state.`,
    );
  }

  private find(directory: string): Simulator | undefined {
    return (this.embedded ??= simulators().findSimulator(directory));
  }

  private embeddedTransport(directory: string): Transport {
    return async (request) => {
      const simulator = this.find(directory);
      if (!simulator) {
        throw new HostwardError(
          `There is no simulator in ${directory}. Check the path, or create a VM there first: with a SimulatedInstance, or "hostward sim load".`,
        );
      }
      return simulator.send(request);
    };
  }
}
