import { existsSync } from 'node:fs';
import path from 'node:path';

/** Looks without opening, since opening a store creates it. */
export const storeExists = (directory: string): boolean => existsSync(path.join(directory, 'data.mdb'));
