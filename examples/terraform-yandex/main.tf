# Yandex Cloud VMs and their policies, in a simulator that lives in ./.hostward.
#   hostward install terraform && terraform init && terraform apply

terraform {
  required_providers {
    hostward = { source = "terraform.local/hostward/hostward" }
  }
}

provider "hostward" {
  simulator = ".hostward"
}

resource "hostward_yandex_simulated_instance" "db" {
  folder_id   = "demo"
  name        = "db"
  platform_id = "standard-v3"
}

# The database gets a minute to hand over before it restarts on another host.
resource "hostward_yandex_maintenance_policy" "db" {
  instance = hostward_yandex_simulated_instance.db.id
  machine  = hostward_yandex_simulated_instance.db.machine

  maintenance_policy       = "RESTART"
  maintenance_grace_period = "60s"
}

resource "hostward_yandex_simulated_instance" "ml" {
  for_each = { loader = "standard-v3", trainer = "gpu-standard-v3" }

  folder_id   = "demo"
  name        = each.key
  platform_id = each.value
  labels      = { team = "ml" }
}

# "max" is a minute on the plain VM, and an hour on the one with a GPU.
resource "hostward_yandex_fleet_policy" "ml" {
  folder_id                = "demo"
  labels                   = { team = "ml" }
  prefer                   = "restart"
  maintenance_grace_period = "max"

  depends_on = [hostward_yandex_simulated_instance.ml]
}

output "db" {
  value = hostward_yandex_maintenance_policy.db.outcome.summary
}

output "ml" {
  value = hostward_yandex_fleet_policy.ml.members
}
