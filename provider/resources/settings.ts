import { optional, STRING, type Attributes } from '../policy/schema/shape';

/** The provider's own configuration. */
export const SETTINGS = {
  simulator: optional(
    STRING,
    'A directory, for the embedded simulator, or the URL of a served one. Default: the environment variable `HOSTWARD_SIMULATOR`, and without it the real cloud.',
  ),
} satisfies Attributes;
