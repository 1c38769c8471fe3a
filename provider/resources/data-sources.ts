import type { DataSource } from './resource';

export const DATA_SOURCES: readonly DataSource[] = [];
