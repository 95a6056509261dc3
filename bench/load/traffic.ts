import type { SimulationOptions } from '#simulator/history/history';
import { Simulation } from '#simulator/simulation';
import { prepareQuestion, prepareRequest } from './sender.js';
import { eventAt, type Stream, STRIDE } from './stream.js';

/** Questions about scattered accounts. `#` in the path stands for an account's number. */
export interface Questions {
  path: string;
  accounts: number;
}

export type Traffic = Stream | SimulationOptions | Questions;

export function requestsOf(traffic: Traffic, from: number, count: number): Buffer[] {
  const indexes = Array.from({ length: count }, (_, index) => from + index);
  if ('series' in traffic) return indexes.map((index) => prepareRequest(eventAt(traffic, index)));
  if ('path' in traffic) {
    const numbers = indexes.map((index) => 1 + ((index * STRIDE) % traffic.accounts));
    return numbers.map((number) => prepareQuestion(traffic.path.replace('#', String(number))));
  }
  return [...new Simulation(traffic).events()].slice(from, from + count).map(prepareRequest);
}
