/** How a process ends. */
export const EXIT = { done: 0, failed: 1, wrongUsage: 2, unverified: 3 } as const;
