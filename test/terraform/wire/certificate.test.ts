import { createPrivateKey, X509Certificate } from 'node:crypto';
import { selfSignedIdentity } from '../../../provider/terraform/wire/certificate';

test('a certificate names localhost, is valid now, and is signed by its own key', () => {
  // A signature's length varies from key to key, and with it the encoding.
  for (let round = 0; round < 50; round++) {
    const { key, certificate } = selfSignedIdentity();
    const parsed = new X509Certificate(certificate);
    expect(parsed.subjectAltName).toBe('DNS:localhost');
    expect(parsed.checkPrivateKey(createPrivateKey(key))).toBe(true);
    expect(parsed.verify(parsed.publicKey)).toBe(true);
    expect(Date.parse(parsed.validFrom)).toBeLessThan(Date.now());
    expect(Date.parse(parsed.validTo)).toBeGreaterThan(Date.now());
  }
});

test('no two processes share a key', () => {
  expect(selfSignedIdentity().key).not.toBe(selfSignedIdentity().key);
});
