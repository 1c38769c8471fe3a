import { GCE } from '../policy/gce/model';
import type { CloudModel, CloudName } from '../policy/model';
import type { Values } from '../policy/records';
import { YANDEX } from '../policy/yandex/model';

/** Either cloud. The lifecycle never looks inside a machine or a policy, in which any member may be unknown. */
export type Model = CloudModel<Values, Values, Values>;

export const MODELS = { gce: GCE, yandex: YANDEX } as unknown as Record<CloudName, Model>;
