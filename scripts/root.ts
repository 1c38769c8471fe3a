import path from 'node:path';

/** The checkout's top directory. */
export const ROOT = path.resolve(__dirname, '..');
