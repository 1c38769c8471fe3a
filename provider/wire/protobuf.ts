/** A protocol's messages, declared in code so that no `.proto` file is parsed at start-up. */
import { Root, type IField, type IMapField, type IType } from 'protobufjs/light';
import { mapValues } from '../policy/records';

export type Fields<Message = Record<string, unknown>> = { [Name in keyof Message]?: IField | IMapField };

export const one = (id: number, type: string): IField => ({ id, type });
export const many = (id: number, type: string): IField => ({ id, type, rule: 'repeated' });
export const mapOf = (id: number, type: string): IMapField => ({ id, type, keyType: 'string' });
export const text = (id: number): IField => one(id, 'string');
export const bytes = (id: number): IField => one(id, 'bytes');
export const flag = (id: number): IField => one(id, 'bool');
export const integer = (id: number): IField => one(id, 'int32');
/** A field that is sent even when it holds its type's zero, as a member of a `oneof` is. */
export const explicit = (field: IField): IField => ({
  ...field,
  options: { features: { field_presence: 'EXPLICIT' } },
});

export interface Protocol<Call, Request, Response> {
  decodeRequest: (call: Call, message: Uint8Array) => Request;
  encodeResponse: (call: Call, response: Response) => Uint8Array;
  encodePart: (name: string, part: object) => Uint8Array;
}

const asType = (fields: Fields): IType => ({ fields: fields as IType['fields'] });

/** `parts` are the named messages, which fields refer to. */
export function protocol<Call extends string, Request, Response extends object>(
  calls: Record<Call, [request: Fields, response: Fields]>,
  parts: Record<string, Fields>,
): Protocol<Call, Request, Response> {
  const root = Root.fromJSON({
    nested: {
      ...mapValues(parts, asType),
      ...mapValues(calls, ([request, response]: [Fields, Fields]) => ({
        nested: { Request: asType(request), Response: asType(response) },
      })),
    },
  });
  return {
    decodeRequest: (call, message) => root.lookupType([call, 'Request']).decode(message) as Request,
    encodeResponse: (call, response) => root.lookupType([call, 'Response']).encode(response).finish(),
    encodePart: (name, part) => root.lookupType(name).encode(part).finish(),
  };
}
