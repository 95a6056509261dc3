import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { jest } from '@jest/globals';
import { defer } from './clean-up.js';
import { listenOnLoopback } from './raw-http.js';

export const URL_SECRET = 'hunter2';

/** A chat service or a monitor. Its `answer` says what happens to the next request. */
export async function startListener() {
  const listener = { requests: [], answer: (response) => response.end('ok') };
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      const { method, url, headers } = request;
      listener.requests.push({ method, url, type: headers['content-type'], body });
      listener.answer(response);
    });
  });
  const origin = await listenOnLoopback(server);
  const { port } = server.address();
  return Object.assign(listener, {
    url: `${origin}/hooks/${URL_SECRET}`,
    stop: () => server.close().closeAllConnections(),
    start: () => once(server.listen(port, '127.0.0.1'), 'listening'),
    answerWith: (status, headers = {}) =>
      (listener.answer = (response) => response.writeHead(status, headers).end(URL_SECRET)),
    /** The texts that have come since the last call. */
    take: () => listener.requests.splice(0).map(({ body }) => JSON.parse(body).text),
  });
}

/** Gives a function that moves this process's monotonic clock on by some seconds. */
export function skippableClock() {
  const now = performance.now.bind(performance);
  let skippedMs = 0;
  const spy = jest.spyOn(performance, 'now').mockImplementation(() => now() + skippedMs);
  defer(() => spy.mockRestore());
  return (seconds) => (skippedMs += seconds * 1000);
}
