import fc from 'fast-check';
import { Struct } from 'google-protobuf/google/protobuf/struct_pb';
import { CheckRequest, CheckResponse } from '@pulumi/pulumi/proto/provider_pb';
import { decodeRequest, encodeResponse } from '../../../provider/pulumi/plugin/messages';
import { decodeProperties, encodeProperties } from '../../../provider/pulumi/plugin/properties';

const key = fc.stringMatching(/^[a-z][\w.-]{0,8}$/);
const { map } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(0, '', false),
    fc.double({ noNaN: true }),
    fc.string({ unit: 'grapheme' }),
    fc.array(tie('value'), { maxLength: 4 }),
    tie('map'),
  ),
  map: fc.dictionary(key, tie('value'), { maxKeys: 4, noNullPrototype: true }),
}));

function throughPlugin(values) {
  const request = new CheckRequest().setNews(Struct.fromJavaScript(values)).serializeBinary();
  const decoded = decodeProperties(decodeRequest('Check', request).inputs);
  const response = encodeResponse('Check', { inputs: encodeProperties(decoded.values, () => false) });
  return CheckResponse.deserializeBinary(new Uint8Array(response)).getInputs().toJavaScript();
}

test("any JSON comes back to Pulumi's own codec as it was sent, zeros included", () => {
  fc.assert(
    fc.property(map, (values) => {
      expect(throughPlugin(values)).toEqual(values);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('null is absent', () => {
  expect(throughPlugin({ a: null, b: { c: null } })).toEqual({ b: {} });
});
