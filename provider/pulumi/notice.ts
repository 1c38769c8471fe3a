export const simulatedNotice = (simulator: string): string =>
  `Simulated in ${simulator}: no real VM is touched.`;
