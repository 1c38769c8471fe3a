export const EXIT = { fine: 0, foundErrors: 1, couldNotRun: 2 } as const;
