import { GCE_RECOMMENDATION, YANDEX_RECOMMENDATION } from './recommendation';
import type { DataSource } from './resource';

export const DATA_SOURCES: readonly DataSource[] = [GCE_RECOMMENDATION, YANDEX_RECOMMENDATION];
