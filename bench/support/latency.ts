/** Of each request to a served simulator. */
export const LATENCY_MS = 50;
