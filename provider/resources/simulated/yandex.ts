import { spellFields } from '../../policy/field';
import { pick, type Values } from '../../policy/records';
import { optional, STRING } from '../../policy/schema/shape';
import { readEach, type Readers } from '../../policy/unknown';
import { YANDEX_ADVISOR, type YandexMachineOptions } from '../../policy/yandex/advisor';
import { PLATFORMS } from '../../policy/yandex/catalog';
import { yandexCreateBody, type NewYandexVm } from '../../policy/yandex/create';
import { parsePlatformId, type DeclaredYandexVm } from '../../policy/yandex/declared';
import { instancePath } from '../../policy/yandex/vm-id';
import { MODELS } from '../model';
import { SCOPES, vmName, zoneName } from '../places';
import type { InstanceDriver } from './driver';

const DEFAULT_ZONE = 'ru-central1-a';
const SHAPE_FIELDS = ['platformId', 'resourcesSpec', 'schedulingPolicy'] as const;

const DECLARED: Readers<
  YandexMachineOptions,
  Pick<DeclaredYandexVm, 'platformId' | 'resources' | 'schedulingPolicy'>
> = {
  platformId: ({ platformId }) => parsePlatformId(platformId),
  resources: (vm) => ({
    gpus: vm.gpus ?? PLATFORMS.get(parsePlatformId(vm.platformId))?.gpuCounts?.[0] ?? 0,
  }),
  schedulingPolicy: ({ preemptible = false }) => ({ preemptible }),
};

function bodyOf({ folderId, zoneId = DEFAULT_ZONE, name, labels }: Values, declared: Values): Values {
  const place = { folderId: SCOPES.yandex.parse(folderId), zoneId: zoneName(zoneId), name: vmName(name) };
  return yandexCreateBody({ ...declared, ...place, labels } as NewYandexVm);
}

export const YANDEX_INSTANCES: InstanceDriver = {
  model: MODELS.yandex,
  zone: {
    name: 'zoneId',
    attribute: optional(STRING, `The zone. Default: \`${DEFAULT_ZONE}\`.`, {
      meaning: zoneName,
      default: DEFAULT_ZONE,
    }),
  },
  options: YANDEX_ADVISOR.machineAttributes,
  uidMember: 'id',

  declare: (config, policy) => ({
    ...readEach(config as YandexMachineOptions, DECLARED),
    ...spellFields(MODELS.yandex.fields, policy),
  }),

  optionsOf: ({ machine }) => pick(machine, Object.keys(YANDEX_ADVISOR.machineAttributes)),

  idOf: (_config, uid) => uid,

  findByName: ({ yandex }, { folderId, name }) =>
    yandex.findByName(SCOPES.yandex.parse(folderId), vmName(name)),

  async create({ yandex }, config, declared) {
    const body = bodyOf(config, declared);
    const { metadata } = await yandex.api.operate({
      purpose: `create VM ${String(body.name)}`,
      path: '/compute/v1/instances',
      body,
    });
    return String(metadata?.instanceId);
  },

  power: ({ yandex }, id, action) => yandex.api.act(id, action),

  reshape: ({ yandex }, id, config, declared) =>
    yandex.api.update(id, SHAPE_FIELDS, pick(bodyOf(config, declared), SHAPE_FIELDS)),

  relabel: ({ yandex }, id, labels) => yandex.api.update(id, ['labels'], { labels }),

  remove: ({ yandex }, id) =>
    yandex.api.operate({ purpose: `delete VM ${id}`, method: 'DELETE', path: instancePath(id) }),
};
