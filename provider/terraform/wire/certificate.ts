/**
 * The plugin's half of mutual TLS. Node makes keys but not certificates, and the libraries that do take
 * longer to load than the whole plugin, so the few fields that the engine checks are laid out here.
 */
import { generateKeyPairSync, sign } from 'node:crypto';

const TAG = {
  integer: 0x02,
  bitString: 0x03,
  octetString: 0x04,
  objectId: 0x06,
  utf8String: 0x0c,
  utcTime: 0x17,
  generalizedTime: 0x18,
  sequence: 0x30,
  set: 0x31,
  dnsName: 0x82,
  version: 0xa0,
  extensions: 0xa3,
} as const;

/** One element in DER, of under 64 KiB. */
function element(tag: number, ...parts: (Buffer | string | number[])[]): Buffer {
  const content = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const size = content.length;
  const length = size < 0x80 ? [size] : size < 0x100 ? [0x81, size] : [0x82, size >> 8, size & 0xff];
  return Buffer.concat([Buffer.from([tag, ...length]), content]);
}

const sequence = (...parts: Buffer[]): Buffer => element(TAG.sequence, ...parts);
const objectId = (hex: string): Buffer => element(TAG.objectId, Buffer.from(hex, 'hex'));

const ECDSA_WITH_SHA256 = '2a8648ce3d040302';
const COMMON_NAME = '550403';
const SUBJECT_ALT_NAME = '551d11';
const X509_V3 = 2;
const HOST = 'localhost';

export interface Identity {
  /** In PEM. */
  key: string;
  /** In DER. */
  certificate: Buffer;
}

/** A new key, and a certificate that never expires: the key ends with the process. */
export function selfSignedIdentity(): Identity {
  const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const algorithm = sequence(objectId(ECDSA_WITH_SHA256));
  const name = sequence(element(TAG.set, sequence(objectId(COMMON_NAME), element(TAG.utf8String, HOST))));
  const hosts = element(TAG.octetString, sequence(element(TAG.dnsName, HOST)));
  const serialNumber = element(TAG.integer, [1]);
  const body = sequence(
    element(TAG.version, element(TAG.integer, [X509_V3])),
    serialNumber,
    algorithm,
    name,
    sequence(element(TAG.utcTime, '700101000000Z'), element(TAG.generalizedTime, '99991231235959Z')),
    name,
    publicKey.export({ type: 'spki', format: 'der' }),
    element(TAG.extensions, sequence(sequence(objectId(SUBJECT_ALT_NAME), hosts))),
  );
  return {
    key: privateKey.export({ type: 'sec1', format: 'pem' }).toString(),
    certificate: sequence(body, algorithm, element(TAG.bitString, [0], sign('sha256', body, privateKey))),
  };
}
