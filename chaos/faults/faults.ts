import { ADMIN_FAULTS } from './admin.js';
import { APP_FAULTS } from './apps.js';
import type { Fault } from './fault.js';
import { NETWORK_FAULTS } from './network.js';
import { POSTGRES_FAULTS } from './postgres.js';

const ALL = { ...APP_FAULTS, ...POSTGRES_FAULTS, ...NETWORK_FAULTS, ...ADMIN_FAULTS };

export type FaultName = keyof typeof ALL;
export const FAULTS: Record<FaultName, Fault> = ALL;
export const FAULT_NAMES = Object.keys(ALL) as FaultName[];
