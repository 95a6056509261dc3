import pg from 'pg';

/** pg speaks the cancel protocol, but its types leave that part out. */
interface CancelKey {
  processID: number;
  secretKey: number;
}
interface CancelChannel extends pg.Connection {
  connect(portOrPath: number | string, host?: string): void;
  cancel(processID: number, secretKey: number): void;
}

const TIMEOUT_MS = 1000;

/** Tells a client's backend to stop its statement. Resolves once that is heard, or never will be. */
export function cancel(client: pg.Client): Promise<void> {
  const { host, port, processID, secretKey } = client as pg.Client & CancelKey;
  const channel = new pg.Connection() as CancelChannel;
  channel.on('connect', () => channel.cancel(processID, secretKey));
  channel.on('error', () => undefined);
  if (host.startsWith('/')) channel.connect(`${host}/.s.PGSQL.${port}`);
  else channel.connect(port, host);
  setTimeout(() => channel.stream.destroy(), TIMEOUT_MS).unref();
  return new Promise((resolve) => channel.on('end', resolve));
}
