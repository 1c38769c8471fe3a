/** Holds REST JSON against the message definitions of Yandex's SDK, whose own code speaks only gRPC. */
import path from 'node:path';
import ts from 'typescript';
import { ROOT } from '../../support/process';

const GENERATED = path.join(ROOT, 'node_modules/@yandex-cloud/nodejs-sdk/dist/generated');
const FILES = [
  'yandex/cloud/compute/v1/instance',
  'yandex/cloud/compute/v1/instance_service',
  'yandex/cloud/compute/v1/instancegroup/instance_group_service',
  'yandex/cloud/maintenance/v2/common',
  'yandex/cloud/operation/operation',
  'google/protobuf/empty',
  'google/rpc/status',
].map((file) => path.join(GENERATED, `${file}.d.ts`));

const program = ts.createProgram(FILES, { lib: ['lib.es5.d.ts'], types: [] });
const checker = program.getTypeChecker();

/** Each message, by its full protobuf name. */
const MESSAGES = new Map(
  FILES.flatMap((file) => {
    const { statements, text } = program.getSourceFile(file);
    const [, protobufPackage] = /protobufPackage = "(.*)"/.exec(text);
    return statements
      .filter(ts.isInterfaceDeclaration)
      .map((node) => [`${protobufPackage}.${node.name.text}`, checker.getTypeAtLocation(node)]);
  }),
);

// How proto3 JSON writes the types that it writes as text. Every number here is 64-bit but a status's code.
const AS_TEXT = {
  string: /^/,
  number: /^\d+$/,
  Date: /^\d{4}-\d\d-\d\dT[\d:.]+Z$/,
  Duration: /^\d+(\.\d+)?s$/,
  FieldMask: /^[a-zA-Z.]+(,[a-zA-Z.]+)*$/,
};

function faultsOf(type, value, at) {
  const name = checker.typeToString(type);
  const unless = (holds) => (holds ? [] : [`${at}: ${JSON.stringify(value)} is not a ${name}`]);
  if (at.endsWith('.code')) return unless(Number.isInteger(value));
  if (name in AS_TEXT) return unless(typeof value === 'string' && AS_TEXT[name].test(value));
  if (name === 'boolean') return unless(typeof value === 'boolean');
  if (type.flags & ts.TypeFlags.EnumLike) return unless(type.symbol.exports.has(value));
  if (checker.isArrayType(type)) {
    return Array.isArray(value)
      ? value.flatMap((item) => faultsOf(checker.getTypeArguments(type)[0], item, at))
      : unless(false);
  }
  if (typeof value !== 'object') return unless(false);
  if (name === 'Any') {
    const { '@type': url, ...packed } = value;
    // The SDK has no definition of the details of an error.
    return url.endsWith('/google.rpc.RequestInfo')
      ? []
      : faultsIn(url.replace('type.googleapis.com/', ''), packed);
  }
  return Object.entries(value).flatMap(([key, member]) => {
    const property = type.getProperty(key);
    const memberType = property ? checker.getTypeOfSymbol(property) : type.getStringIndexType();
    return memberType ? faultsOf(memberType, member, `${at}.${key}`) : [`${at} has no field ${key}`];
  });
}

/** All that keeps `json` from being this message. */
export function faultsIn(message, json) {
  return MESSAGES.has(message)
    ? faultsOf(MESSAGES.get(message), json, message)
    : [`There is no message ${message}`];
}
