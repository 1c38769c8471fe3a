# Compute Engine VMs and their policies, in a simulator that lives in ./.hostward.
#   hostward install terraform && terraform init && terraform apply

terraform {
  required_providers {
    hostward = { source = "terraform.local/hostward/hostward" }
  }
}

provider "hostward" {
  simulator = ".hostward"
}

resource "hostward_gce_simulated_instance" "trainer" {
  project      = "demo"
  zone         = "us-central1-a"
  name         = "trainer"
  machine_type = "a2-highgpu-1g"
}

# A GPU VM cannot live-migrate. Try "MIGRATE", and the plan refuses it.
resource "hostward_gce_maintenance_policy" "trainer" {
  instance = hostward_gce_simulated_instance.trainer.id
  machine  = hostward_gce_simulated_instance.trainer.machine

  on_host_maintenance = "TERMINATE"
  automatic_restart   = true
  host_error_timeout  = "2m"
}

resource "hostward_gce_simulated_instance" "web" {
  for_each = { web-1 = "n2-standard-4", web-2 = "e2-medium" }

  project      = "demo"
  zone         = "us-central1-a"
  name         = each.key
  machine_type = each.value
  labels       = { tier = "web" }
}

# One intent for every VM with the label, whoever creates it.
resource "hostward_gce_fleet_policy" "web" {
  project            = "demo"
  labels             = { tier = "web" }
  prefer             = "migrate"
  host_error_timeout = "90s"

  depends_on = [hostward_gce_simulated_instance.web]
}

output "trainer" {
  value = hostward_gce_maintenance_policy.trainer.outcome.summary
}

output "web_vms" {
  value = hostward_gce_fleet_policy.web.member_count
}
