import { writeFileSync } from 'node:fs';
import { describeWith } from '../../support/engines';
import { Workspace } from '../../support/terraform';
import { newCloud } from '../support';

const configuration = (url) => `
provider "google" {
  project                 = "demo"
  zone                    = "us-central1-a"
  access_token            = "dummy"
  universe_domain         = "sim.invalid"
  compute_custom_endpoint = "${url}/compute/v1/"
}

resource "google_compute_instance" "vm" {
  name         = "vm"
  machine_type = "n2-standard-4"
  labels       = { tier = "web" }
  boot_disk {
    initialize_params { image = "projects/debian-cloud/global/images/debian-12" }
  }
  scratch_disk { interface = "NVME" }
  network_interface { network = "default" }
  scheduling {
    on_host_maintenance = "MIGRATE"
    local_ssd_recovery_timeout { seconds = 7200 }
  }
}
`;

describeWith(['terraform', 'google-provider-mirror'], 'terraform-provider-google', () => {
  test('creates a VM, plans no change, updates it and destroys it', async () => {
    const cloud = await newCloud({ serve: true });
    const workspace = new Workspace('terraform', { env: { GCE_METADATA_HOST: new URL(cloud.url).host } });
    writeFileSync(workspace.path('main.tf'), configuration(cloud.url));
    await workspace.apply();
    await workspace.expectEmptyPlan();

    workspace.edit('"MIGRATE"', '"TERMINATE"');
    expect((await workspace.apply()).changes).toEqual({ 'google_compute_instance.vm': 'update' });
    expect((await cloud.read('vm')).scheduling).toMatchObject({
      onHostMaintenance: 'TERMINATE',
      localSsdRecoveryTimeout: { seconds: '7200' },
    });

    await workspace.destroy();
    expect(await cloud.vms()).toEqual([]);
  });
});
