import { once } from 'node:events';
import { connect } from 'node:net';
import { defer } from './clean-up.js';

/** Serves on a free port until the test ends, and gives the URL. */
export async function listenOnLoopback(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  defer(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** A bare connection to one of the test's own apps, for requests that no HTTP client would send. */
export async function openSocket(app) {
  const { hostname, port } = new URL(app.url);
  const socket = connect(Number(port), hostname).on('error', () => undefined);
  defer(() => socket.destroy());
  let received = '';
  socket.on('data', (chunk) => (received += chunk));
  const closed = new Promise((resolve) => socket.on('close', resolve));
  await once(socket, 'connect');
  return {
    closed,
    isClosed: () => socket.destroyed,
    hangUp: () => socket.destroy(),
    write: (bytes) => new Promise((resolve) => socket.write(bytes, resolve)),
    /** The status of the first answer, or NaN while there is none. */
    code: () => Number(received.split(' ')[1]),
  };
}

export function postHead(headers, path = '/paddle/webhook') {
  const lines = Object.entries({ host: 'ledger', 'content-type': 'application/json', ...headers });
  return `POST ${path} HTTP/1.1\r\n${lines.map((line) => `${line.join(': ')}\r\n`).join('')}\r\n`;
}
