/** The part of Pulumi's provider protocol that this plugin speaks, under the protocol's own field numbers. */
import type { IField } from 'protobufjs/light';
import { bytes, explicit, flag, integer, many, mapOf, one, protocol, text } from '../../wire/protobuf';
import type { Fields } from '../../wire/protobuf';

/** JSON, as protobuf's well-known types hold it. */
export interface Struct {
  fields: Record<string, Value>;
}

export interface Value {
  nullValue?: 0;
  numberValue?: number;
  stringValue?: string;
  boolValue?: boolean;
  structValue?: Struct;
  listValue?: { values: Value[] };
}

export const CHANGES = { none: 1, some: 2 } as const;
/** Each is followed by its kind that replaces the resource. */
export const DIFF_KIND = { add: 0, delete: 2, update: 4 } as const;
export const SEVERITY = { info: 1, warning: 2 } as const;

/** The members of every request. Each call reads those that `CALLS` gives it. */
export interface Request {
  urn: string;
  id: string;
  token: string;
  inputs: Struct | null;
  oldInputs: Struct | null;
  oldOutputs: Struct | null;
  ignoreChanges: string[];
  preview: boolean;
}

/** The members of every response. */
export interface Response {
  version?: string;
  schema?: string;
  acceptSecrets?: boolean;
  supportsPreview?: boolean;
  id?: string;
  inputs?: Struct;
  outputs?: Struct;
  failures?: { reason: string }[];
  changes?: number;
  diffs?: string[];
  replaces?: string[];
  deleteBeforeReplace?: boolean;
  detailedDiff?: Record<string, { kind: number }>;
  hasDetailedDiff?: boolean;
}

const struct = (id: number): IField => one(id, 'Struct');
const failures = many(2, 'CheckFailure');

const PARTS: Record<string, Fields> = {
  Struct: { fields: mapOf(1, 'Value') },
  List: { values: many(1, 'Value') },
  Value: {
    nullValue: explicit(integer(1)),
    numberValue: explicit(one(2, 'double')),
    stringValue: explicit(text(3)),
    boolValue: explicit(flag(4)),
    structValue: struct(5),
    listValue: one(6, 'List'),
  },
  CheckFailure: { reason: text(2) },
  PropertyDiff: { kind: integer(1) },
  LogRequest: { severity: integer(1), message: text(2), urn: text(3) },
  Status: { code: integer(1), message: text(2), details: many(3, 'Any') },
  Any: { typeUrl: text(1), value: bytes(2) },
  ErrorResourceInitFailed: { id: text(1), outputs: struct(2), reasons: many(3, 'string'), inputs: struct(4) },
};

const CHANGE = { id: text(1), urn: text(2), oldOutputs: struct(3), inputs: struct(4) };

const CALLS = {
  GetPluginInfo: [{}, { version: text(1) }],
  GetSchema: [{}, { schema: text(1) }],
  CheckConfig: [{ inputs: struct(3) }, { inputs: struct(1), failures }],
  Configure: [{ inputs: struct(2) }, { acceptSecrets: flag(1), supportsPreview: flag(2) }],
  Cancel: [{}, {}],
  Invoke: [
    { token: text(1), inputs: struct(2) },
    { outputs: struct(1), failures },
  ],
  Check: [{ urn: text(1), oldInputs: struct(2), inputs: struct(3) }, { inputs: struct(1) }],
  Diff: [
    { ...CHANGE, ignoreChanges: many(5, 'string'), oldInputs: struct(6) },
    {
      replaces: many(1, 'string'),
      deleteBeforeReplace: flag(3),
      changes: integer(4),
      diffs: many(5, 'string'),
      detailedDiff: mapOf(6, 'PropertyDiff'),
      hasDetailedDiff: flag(7),
    },
  ],
  Create: [
    { urn: text(1), inputs: struct(2), preview: flag(4) },
    { id: text(1), outputs: struct(2) },
  ],
  Update: [
    { ...CHANGE, ignoreChanges: many(6, 'string'), preview: flag(7), oldInputs: struct(8) },
    { outputs: struct(1) },
  ],
  Read: [
    { id: text(1), urn: text(2), oldOutputs: struct(3), oldInputs: struct(4) },
    { id: text(1), outputs: struct(2), inputs: struct(3) },
  ],
  Delete: [{ id: text(1), urn: text(2), oldOutputs: struct(3) }, {}],
} satisfies Record<string, [request: Fields<Request>, response: Fields<Response>]>;

export type CallName = keyof typeof CALLS;

export const { decodeRequest, encodeResponse, encodePart } = protocol<CallName, Request, Response>(
  CALLS,
  PARTS,
);
