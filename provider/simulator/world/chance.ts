/** All chance in the simulator: a function of the seed and of what is asked, never of the order of asking. */
import { createHash } from 'node:crypto';

const digest = (seed: number, question: string): Buffer =>
  createHash('sha1').update(`${seed} ${question}`).digest();

/** A number from 0 up to, but without, 1. */
export const chance = (seed: number, question: string): number =>
  digest(seed, question).readUInt32BE() / 2 ** 32;

/** 19 digits, as Compute Engine's ids have. */
export const numericId = (seed: number, question: string): string =>
  String(10n ** 18n + (digest(seed, question).readBigUInt64BE() % (8n * 10n ** 18n)));

/** 20 letters and digits, as Yandex Cloud's ids have. */
export const textId = (seed: number, question: string): string =>
  `sim${digest(seed, question).toString('hex').slice(0, 17)}`;
