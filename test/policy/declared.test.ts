import { readInstance, readNodeGroup, schedulingOf } from '../../provider/policy/gce/api';
import { gceCreateBody } from '../../provider/policy/gce/create';
import { GCE } from '../../provider/policy/gce/model';
import { UNKNOWN } from '../../provider/policy/unknown';
import { requestFieldsOf } from '../../provider/policy/yandex/api';
import { yandexCreateBody } from '../../provider/policy/yandex/create';
import { YANDEX } from '../../provider/policy/yandex/model';

describe('a Compute Engine VM', () => {
  const GROUP = 'compute.googleapis.com/node-group-name';
  const affine = (...nodeAffinities) => ({ scheduling: { nodeAffinities } });
  const confidential = (confidentialInstanceConfig) => ({ confidentialInstanceConfig });

  test.each([
    [{}, {}],
    [
      {
        guestAccelerators: [
          { type: 'none', count: 0 },
          { type: 'zones/a/nvidia-l4', count: 2 },
        ],
      },
      { gpus: 2, gpuType: 'nvidia-l4' },
    ],
    [{ networkInterfaces: [{ nicType: 'GVNIC' }, { nicType: 'MRDMA' }] }, { rdma: true }],
    [confidential({ confidentialInstanceType: 'CONFIDENTIAL_INSTANCE_TYPE_UNSPECIFIED' }), {}],
    [confidential({ enableConfidentialCompute: true }), { confidentialType: 'SEV' }],
    [{ scheduling: { gracefulShutdown: {} } }, {}],
    [affine(), { soleTenant: false }],
    [affine({ key: GROUP, operator: 'IN', values: ['rack'] }), { soleTenant: true, nodeGroupName: 'rack' }],
    [affine({ key: GROUP, operator: 'NOT_IN', values: ['rack'] }), { soleTenant: true }],
    [affine({ key: 'team', operator: 'IN', values: ['ml'] }), { soleTenant: true }],
    [affine({ key: GROUP, operator: 'IN' }), { soleTenant: true }],
  ])('declared as %j is the machine %j', (declared, machine) => {
    expect(GCE.readDeclared(declared).machine).toEqual(machine);
  });

  test('is Spot by its model alone, even while `preemptible` is unknown', () => {
    for (const preemptible of [undefined, UNKNOWN]) {
      expect(GCE.omittedPolicy({ provisioningModel: 'SPOT', preemptible })).toMatchObject({
        onHostMaintenance: 'TERMINATE',
        automaticRestart: false,
      });
    }
  });

  test('is read from the API with no disks, and so is its node group', () => {
    expect(readInstance({ machineType: 'e2-small' }).machine).toMatchObject({ localSsds: 0, gpus: 0 });
    const group = { maintenancePolicy: 'DEFAULT', size: 2 };
    expect(readNodeGroup(group)).toEqual(group);
    expect(readNodeGroup({ maintenanceWindow: { startTime: '04:00' } })).toEqual({
      windowStartTime: '04:00',
    });
  });

  test('is sent no timeout unless one is set or cleared', () => {
    expect(schedulingOf({ automaticRestart: false })).toStrictEqual({ automaticRestart: false });
  });

  test('is created on the default network, with scratch disks that go with it', () => {
    const body = gceCreateBody({ name: 'a', machineType: 'n2-standard-4', zone: 'z', scratchDisks: [{}] });
    expect(body).toMatchObject({
      networkInterfaces: [{ network: 'global/networks/default' }],
      disks: [{ boot: true }, { type: 'SCRATCH', autoDelete: true }],
    });
  });
});

describe('a Yandex Cloud VM', () => {
  const host = { key: 'yc.hostId', op: 'IN' };
  const placed = (...hostAffinityRules) => ({ placementPolicy: { hostAffinityRules } });

  test.each([
    [{ schedulingPolicy: {} }, { preemptible: false }],
    [placed(), { pinnedToHost: false }],
    [placed(host), { pinnedToHost: true }],
    [placed(host, { ...host, key: 'yc.hostGroupId' }), { pinnedToHost: false }],
    [placed({ ...host, op: 'NOT_IN' }), { pinnedToHost: false }],
  ])('declared as %j is the machine %j', (declared, machine) => {
    expect(YANDEX.readDeclared(declared).machine).toEqual(machine);
  });

  test('is sent nothing for a field that is cleared', () => {
    expect(requestFieldsOf(YANDEX.defaultPolicy({}))).toStrictEqual({});
    expect(requestFieldsOf({})).toStrictEqual({});
  });

  test('is created with the disks and the subnet that the API requires, on any platform', () => {
    expect(yandexCreateBody({ name: 'a', platformId: 'standard-v9', localDisks: [{}] })).toMatchObject({
      bootDiskSpec: { autoDelete: true, diskSpec: { size: '10737418240' } },
      localDiskSpecs: [{ size: '107374182400' }],
      networkInterfaceSpecs: [{ subnetId: 'default' }],
    });
  });
});

test.each([
  ['n1-standard-8', GCE, { machineType: 'n1-standard-8', gpus: 0 }],
  ['Spot n1-standard-8 with 2 GPUs', GCE, { machineType: 'n1-standard-8', gpus: 2, preemptible: true }],
  ['This VM', GCE, { machineType: UNKNOWN, gpus: UNKNOWN }],
  ['standard-v3', YANDEX, { platformId: 'standard-v3', preemptible: false }],
  ['preemptible standard-v3', YANDEX, { platformId: 'standard-v3', preemptible: true }],
])('a machine is described as %j', (words, model, machine) => {
  expect(model.describe(machine)).toBe(words);
});
