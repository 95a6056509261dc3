import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { sign } from '#domain/log/signature';
import { SECRET, SITE_TOKEN } from '../lab/processes.js';

/**
 * Requests are signed before the clock starts. Paddle's SDK refuses a signature older than 5 s but
 * takes one from the future, and so does the product within its default tolerance of 300 s.
 */
const SIGNED_AHEAD_SECONDS = 290;

/** The bytes of a whole signed request, which stay valid for nearly five minutes. */
export function prepareRequest(event: object): Buffer {
  const body = JSON.stringify(event);
  const head = [
    'POST /paddle/webhook HTTP/1.1',
    'Host: localhost',
    'Content-Type: application/json',
    `Content-Length: ${Buffer.byteLength(body)}`,
    `Paddle-Signature: ${sign(body, SECRET, Date.now() / 1000 + SIGNED_AHEAD_SECONDS)}`,
  ];
  return Buffer.from(`${head.join('\r\n')}\r\n\r\n${body}`);
}

export function prepareQuestion(path: string): Buffer {
  return Buffer.from(
    `GET ${path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${SITE_TOKEN}\r\n\r\n`,
  );
}

/** One kept-alive connection. An HTTP client would take more processor time than the server. */
export class Sender {
  private readonly socket: Socket;
  private waiting?: { resolve: () => void; reject: (error: Error) => void };
  private answer = '';

  private constructor({ hostname, port }: URL) {
    const buffer = Buffer.alloc(4096);
    const callback = (size: number): boolean => {
      this.read(buffer.toString('latin1', 0, size));
      return true;
    };
    this.socket = connect({
      host: hostname,
      port: +port,
      noDelay: true,
      onread: { buffer, callback },
    })
      .on('error', (error) => this.waiting?.reject(error))
      .on('close', () => this.waiting?.reject(new Error('The server closed the connection.')));
  }

  static async open(url: string): Promise<Sender> {
    const sender = new Sender(new URL(url));
    await once(sender.socket, 'connect');
    return sender;
  }

  /** Resolves once the whole answer is in. Rejects unless it is a 200. */
  send(request: Buffer): Promise<void> {
    return new Promise((resolve, reject) => {
      this.waiting = { resolve, reject };
      this.socket.write(request);
    });
  }

  close(): void {
    this.socket.destroy();
  }

  private read(chunk: string): void {
    const answer = (this.answer += chunk);
    const headEnd = answer.indexOf('\r\n\r\n');
    const bodySize = Number(/content-length: (\d+)/i.exec(answer)?.[1] ?? 0);
    if (headEnd < 0 || answer.length < headEnd + 4 + bodySize) return;
    this.answer = '';
    if (answer.startsWith('HTTP/1.1 200 ')) this.waiting?.resolve();
    else this.waiting?.reject(new Error(`Expected 200, and got:\n${answer}`));
  }
}
