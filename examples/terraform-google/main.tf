# Google's provider owns the VMs, and hostward owns their maintenance policies.

resource "google_compute_instance" "web" {
  name         = "web"
  machine_type = "n1-standard-4"

  boot_disk {
    initialize_params { image = "projects/debian-cloud/global/images/debian-12" }
  }
  network_interface { network = "default" }
}

resource "hostward_gce_maintenance_policy" "web" {
  instance = google_compute_instance.web.id
  machine  = google_compute_instance.web

  on_host_maintenance = "MIGRATE"
  host_error_timeout  = "90s"
}

# A GPU VM must be created with legal settings, before any policy can reach it.
data "hostward_gce_recommendation" "trainer" {
  machine_type = "g2-standard-4"
}

resource "google_compute_instance" "trainer" {
  name         = "trainer"
  machine_type = data.hostward_gce_recommendation.trainer.machine_type

  scheduling {
    on_host_maintenance = data.hostward_gce_recommendation.trainer.settings.scheduling[0].on_host_maintenance
  }
  boot_disk {
    initialize_params { image = "projects/debian-cloud/global/images/debian-12" }
  }
  network_interface { network = "default" }

  lifecycle {
    ignore_changes = [scheduling[0].on_host_maintenance, scheduling[0].automatic_restart]
  }
}

# A scheduler restarts this job from its last checkpoint, so the VM should stay down.
resource "hostward_gce_maintenance_policy" "trainer" {
  instance = google_compute_instance.trainer.id
  machine  = google_compute_instance.trainer

  automatic_restart = false
}

output "outcomes" {
  value = {
    web     = hostward_gce_maintenance_policy.web.outcome.summary
    trainer = hostward_gce_maintenance_policy.trainer.outcome.summary
  }
}
