/** The part of plugin protocol 6 that this provider speaks, under the protocol's own field numbers. */
import type { IField, IMapField } from 'protobufjs/light';
import { bytes, flag, integer, many, mapOf, one, protocol, text, type Fields } from '../../wire/protobuf';

/** Terraform's encoding of a value whose type a schema gives. */
export interface DynamicValue {
  msgpack: Uint8Array;
}

export interface AttributePath {
  steps: { attributeName: string }[];
}

export const SEVERITY = { error: 1, warning: 2 } as const;

export interface Diagnostic {
  severity: (typeof SEVERITY)[keyof typeof SEVERITY];
  summary: string;
  detail: string;
  attribute?: AttributePath;
}

export const NESTING = { single: 1, list: 2, map: 4 } as const;
export const MARKDOWN = 1;

export interface SchemaAttribute {
  name: string;
  /** A type constraint, in JSON. */
  type?: Uint8Array;
  nestedType?: { attributes: SchemaAttribute[]; nesting: number };
  description: string;
  descriptionKind: number;
  required: boolean;
  optional: boolean;
  computed: boolean;
}

export interface Schema {
  version: number;
  block: { attributes: SchemaAttribute[]; description: string; descriptionKind: number };
}

/** The members of every request. Each call reads those that `CALLS` gives it. */
export interface Request {
  typeName: string;
  id: string;
  version: number;
  rawState: { json: Uint8Array };
  config: DynamicValue;
  priorState: DynamicValue;
  plannedState: DynamicValue;
  private: Uint8Array;
}

/** The members of every response. */
export interface Response {
  diagnostics?: Diagnostic[];
  state?: DynamicValue;
  private?: Uint8Array;
  requiresReplace?: AttributePath[];
  /** Has the engine accept a planned input that is not the configured one. */
  legacyTypeSystem?: boolean;
  importedResources?: { typeName: string; state: DynamicValue; private: Uint8Array }[];
  provider?: Schema;
  resourceSchemas?: Record<string, Schema>;
  dataSourceSchemas?: Record<string, Schema>;
  serverCapabilities?: { getProviderSchemaOptional: boolean };
}

const value = (id: number): IField => one(id, 'DynamicValue');
const diagnostics = (id: number): IField => many(id, 'Diagnostic');
const schemas = (id: number): IMapField => mapOf(id, 'Schema');

const PARTS: Record<string, Fields> = {
  DynamicValue: { msgpack: bytes(1) },
  RawState: { json: bytes(1) },
  Step: { attributeName: text(1) },
  AttributePath: { steps: many(1, 'Step') },
  Diagnostic: { severity: integer(1), summary: text(2), detail: text(3), attribute: one(4, 'AttributePath') },
  Attribute: {
    name: text(1),
    type: bytes(2),
    description: text(3),
    required: flag(4),
    optional: flag(5),
    computed: flag(6),
    descriptionKind: integer(8),
    nestedType: one(10, 'NestedType'),
  },
  NestedType: { attributes: many(1, 'Attribute'), nesting: integer(3) },
  Block: { attributes: many(2, 'Attribute'), description: text(4), descriptionKind: integer(5) },
  Schema: { version: integer(1), block: one(2, 'Block') },
  ServerCapabilities: { getProviderSchemaOptional: flag(2) },
  ImportedResource: { typeName: text(1), state: value(2), private: bytes(3) },
};

const typeName = text(1);

const CALLS = {
  GetProviderSchema: [
    {},
    {
      provider: one(1, 'Schema'),
      resourceSchemas: schemas(2),
      dataSourceSchemas: schemas(3),
      diagnostics: diagnostics(4),
      serverCapabilities: one(6, 'ServerCapabilities'),
    },
  ],
  ValidateProviderConfig: [{}, {}],
  ConfigureProvider: [{ config: value(2) }, { diagnostics: diagnostics(1) }],
  StopProvider: [{}, {}],
  ValidateResourceConfig: [{ typeName, config: value(2) }, { diagnostics: diagnostics(1) }],
  UpgradeResourceState: [
    { typeName, version: integer(2), rawState: one(3, 'RawState') },
    { state: value(1), diagnostics: diagnostics(2) },
  ],
  ReadResource: [
    { typeName, priorState: value(2), private: bytes(3) },
    { state: value(1), diagnostics: diagnostics(2), private: bytes(3) },
  ],
  PlanResourceChange: [
    { typeName, priorState: value(2), config: value(4), private: bytes(5) },
    {
      state: value(1),
      requiresReplace: many(2, 'AttributePath'),
      private: bytes(3),
      diagnostics: diagnostics(4),
      legacyTypeSystem: flag(5),
    },
  ],
  ApplyResourceChange: [
    { typeName, priorState: value(2), plannedState: value(3), config: value(4), private: bytes(5) },
    { state: value(1), private: bytes(2), diagnostics: diagnostics(3) },
  ],
  ImportResourceState: [
    { typeName, id: text(2) },
    { importedResources: many(1, 'ImportedResource'), diagnostics: diagnostics(2) },
  ],
  ValidateDataResourceConfig: [{ typeName, config: value(2) }, { diagnostics: diagnostics(1) }],
  ReadDataSource: [
    { typeName, config: value(2) },
    { state: value(1), diagnostics: diagnostics(2) },
  ],
} satisfies Record<string, [request: Fields<Request>, response: Fields<Response>]>;

export type CallName = keyof typeof CALLS;

export const { decodeRequest, encodeResponse } = protocol<CallName, Request, Response>(CALLS, PARTS);
