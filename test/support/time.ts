import { instantOf } from '#domain/instant';

export const minutesAgo = (minutes) => instantOf(new Date(Date.now() - minutes * 60_000));
export const daysAgo = (days) => minutesAgo(days * 24 * 60);
