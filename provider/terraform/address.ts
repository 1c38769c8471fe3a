/** The provider's address. It names a host because Terraform and OpenTofu each assume their own. */
export const PROVIDER_SOURCE = 'terraform.local/hostward/hostward';
