import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

interface Link {
  client: Socket;
  server: Socket;
  /** Once bytes are lost, nothing more passes either way, not even the close. */
  isDead: boolean;
  /** The text of the trap that its last request fell into. */
  trap?: string;
}

const HOST = '127.0.0.1';

/** A loopback network between the apps and PostgreSQL, which can be made to lose things. */
export class FaultyProxy {
  /** Where new connections go. */
  targetPort: number;
  private readonly links = new Set<Link>();
  private readonly listener = createServer({ allowHalfOpen: true, noDelay: true }, (client) =>
    this.accept(client),
  );
  private readonly traps = new Map<string, () => void>();
  private isSwallowing = false;

  private constructor(private readonly targetUrl: string) {
    this.targetPort = Number(new URL(targetUrl).port);
  }

  static async before(databaseUrl: string): Promise<FaultyProxy> {
    const proxy = new FaultyProxy(databaseUrl);
    await once(proxy.listener.listen(0, HOST), 'listening');
    return proxy;
  }

  get url(): string {
    const { port } = this.listener.address() as AddressInfo;
    return Object.assign(new URL(this.targetUrl), { port }).href;
  }

  /** Silences every connection for good, and new ones too until `heal`. */
  swallow(): void {
    this.isSwallowing = true;
    for (const link of this.links) link.isDead = true;
  }

  /** Lets the next request that contains `text` through. Resolves when its reply is lost. */
  loseReplyTo(text: string): Promise<void> {
    return new Promise((resolve) => this.traps.set(text, resolve));
  }

  /** New connections work again. The silenced ones stay silent. */
  heal(): void {
    this.isSwallowing = false;
  }

  /** Tells both ends of each silenced connection that it is gone, unless that is swallowed too. */
  resetDead(): void {
    if (this.isSwallowing) return;
    for (const link of this.links) if (link.isDead) this.cut(link);
  }

  async close(): Promise<void> {
    for (const link of this.links) this.cut(link);
    await once(this.listener.close(), 'close');
  }

  private accept(client: Socket): void {
    const server = connect({ host: HOST, port: this.targetPort, noDelay: true });
    const link: Link = { client, server, isDead: this.isSwallowing };
    this.links.add(link);

    client.on('data', (bytes) => {
      if (link.isDead) return;
      link.trap ??= [...this.traps.keys()].find((text) => bytes.includes(text));
      server.write(bytes);
    });
    server.on('data', (bytes) => {
      if (link.trap) this.spring(link, link.trap);
      if (!link.isDead) client.write(bytes);
    });
    client.on('end', () => link.isDead || server.end());
    server.on('end', () => link.isDead || client.end());
    client.on('close', () => link.isDead || this.cut(link));
    for (const socket of [client, server]) socket.on('error', () => link.isDead || this.cut(link));
  }

  /** A trap stays set until a reply comes, since another fault may end the connection first. */
  private spring(link: Link, trap: string): void {
    this.traps.get(trap)?.();
    if (this.traps.delete(trap)) link.isDead = true;
    link.trap = undefined;
  }

  private cut(link: Link): void {
    link.client.destroy();
    link.server.destroy();
    this.links.delete(link);
  }
}
