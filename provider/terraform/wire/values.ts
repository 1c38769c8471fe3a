/** Terraform's values on the wire: MessagePack, in which an extension stands for an unknown. */
import { Decoder, Encoder, ExtData, type ExtensionCodecType } from '@msgpack/msgpack';
import type { Values } from '../../policy/records';
import { UNKNOWN } from '../../policy/unknown';
import type { DynamicValue } from './messages';

const PLAIN_UNKNOWN = new ExtData(0, new Uint8Array(1));

const extensionCodec: ExtensionCodecType<undefined> = {
  tryToEncode: (value) => (value === UNKNOWN ? PLAIN_UNKNOWN : null),
  decode: () => UNKNOWN,
};

const encoder = new Encoder({ extensionCodec });
const decoder = new Decoder({ extensionCodec });

/** Null stands for a resource that does not exist. */
export const pack = (values: Values | null): DynamicValue => ({ msgpack: encoder.encode(values) });

export const unpack = ({ msgpack }: DynamicValue): Values | null => decoder.decode(msgpack) as Values | null;
