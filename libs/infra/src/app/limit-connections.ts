import type { Server, Socket } from 'node:net';

const MAX_CONNECTIONS = 4096;

/** Past the limit the oldest connection goes. Refusing the newest would let idlers lock Paddle out. */
export function limitConnections(server: Server): void {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => {
    sockets.add(socket.once('close', () => sockets.delete(socket)));
    for (const oldest of sockets) {
      if (sockets.size <= MAX_CONNECTIONS) break;
      sockets.delete(oldest.destroy());
    }
  });
}
