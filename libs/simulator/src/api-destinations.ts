import { randomBytes } from 'node:crypto';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { inOrder } from './account.js';
import { API_FAULTS, apiError } from './api-faults.js';
import type { List } from './api-lists.js';

/** A notification setting, with its event types as a request names them. */
export interface Destination {
  id: string;
  description: string;
  type: 'url' | 'email';
  destination: string;
  active: boolean;
  traffic_source: 'platform' | 'simulation' | 'all';
  subscribed_events: string[];
  endpoint_secret_key: string;
}

interface Change {
  Params: { id: string };
  Body: Partial<Destination>;
}

const MAX_ACTIVE = 10;

export function destination(fields: Partial<Destination>): Destination {
  const label = randomBytes(13).toString('hex');
  return {
    id: `ntfset_${label}`,
    description: 'A destination',
    type: 'url',
    destination: `https://www.example.com/${label}`,
    active: true,
    traffic_source: 'platform',
    subscribed_events: [],
    endpoint_secret_key: `pdl_ntfset_${label}_${randomBytes(24).toString('base64')}`,
    ...fields,
  };
}

/** Adds the routes that create and update a destination, and gives the list. Nothing is delivered. */
export function serveDestinations(
  server: FastifyInstance,
  all: Destination[],
  mayWrite: () => boolean,
): List {
  const save = (reply: FastifyReply, wanted: Destination, stored?: Destination): unknown => {
    const others = all.filter((one) => one.active && one !== stored);
    if (!mayWrite()) return API_FAULTS.forbidden(reply);
    if (!wanted.subscribed_events.every((name) => /^\w+\.\w+$/.test(name))) {
      return apiError(reply, 400, 'invalid_field');
    }
    if (wanted.active && others.length >= MAX_ACTIVE) {
      return apiError(reply, 400, 'notification_maximum_active_settings_reached');
    }
    if (stored) Object.assign(stored, wanted);
    else all.push(wanted);
    return reply.code(stored ? 200 : 201).send({ data: shown(wanted) });
  };

  server.post<Change>('/notification-settings', ({ body }, reply) =>
    body.description && body.type && body.destination && body.subscribed_events
      ? save(reply, destination(body))
      : apiError(reply, 400, 'invalid_field'),
  );
  server.patch<Change>('/notification-settings/:id', ({ params, body }, reply) => {
    const stored = all.find(({ id }) => id === params.id);
    return stored ? save(reply, { ...stored, ...body }, stored) : apiError(reply, 404, 'not_found');
  });

  return {
    permission: 'notification_setting.write',
    pageSize: { usual: 200, most: 200 },
    *entries(cursor) {
      for (const one of inOrder(all, ({ id }) => id, cursor)) yield [one.id, shown(one)];
    },
  };
}

/** Every answer has the secret, that of a list too. */
function shown({ subscribed_events, ...fields }: Destination): object {
  return {
    ...fields,
    api_version: 1,
    include_sensitive_fields: false,
    subscribed_events: subscribed_events.map((name) => ({ name, available_versions: [1] })),
  };
}
