/** What Pulumi writes in JSON in place of a value that is not known yet. */
export const UNKNOWN_TEXT = '04da6b54-80e4-46f7-96ec-b56ff0331ba9';

/** The key that marks an object as a secret, or as another of Pulumi's special kinds. */
export const KIND_KEY = '4dabf18193072939515e22adb298388d';
