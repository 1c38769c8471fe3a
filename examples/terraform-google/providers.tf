# Both providers talk to one served simulator. For the real cloud, drop the settings that name it, and
# the token.
#   hostward sim serve --port 8790 &
#   hostward install terraform && terraform init
#   GCE_METADATA_HOST=127.0.0.1:8790 terraform apply

terraform {
  required_providers {
    google   = { source = "hashicorp/google", version = "~> 7.0" }
    hostward = { source = "terraform.local/hostward/hostward" }
  }
}

variable "simulator" {
  description = "The URL of `hostward sim serve`."
  type        = string
  default     = "http://127.0.0.1:8790"
}

provider "hostward" {
  simulator = var.simulator
}

provider "google" {
  project = "demo"
  zone    = "us-central1-a"

  access_token            = "simulated"
  compute_custom_endpoint = "${var.simulator}/compute/v1/"
  # With the default, the provider asks Google whose token that is.
  universe_domain = "sim.invalid"
}
