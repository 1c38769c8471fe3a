import path from 'node:path';
import './loopback-only.cjs';

const CLOUD_SETTING =
  /^(GOOGLE_|GCLOUD_|GCE_|CLOUDSDK_|YC_|HOSTWARD_(SIMULATOR|YANDEX_ENDPOINT)$|(NPM_CONFIG_)?((HTTPS?|ALL|NO)_)?PROXY$)/i;

// A developer's own credentials must never reach a test, nor a client its default metadata address.
// Child processes get all this when they are given `process.env`.
for (const name of Object.keys(process.env)) {
  if (CLOUD_SETTING.test(name)) Reflect.deleteProperty(process.env, name);
}
Object.assign(process.env, {
  // In place of ~/.config/gcloud, where application default credentials are kept.
  CLOUDSDK_CONFIG: path.join(__dirname, '../../.cache/gcloud'),
  GCE_METADATA_HOST: '127.0.0.1:1',
  GCE_METADATA_ROOT: '127.0.0.1:1',
  CHECKPOINT_DISABLE: '1',
  PULUMI_SKIP_UPDATE_CHECK: 'true',
  NODE_OPTIONS: `--require ${JSON.stringify(path.join(__dirname, 'loopback-only.cjs'))}`,
});
