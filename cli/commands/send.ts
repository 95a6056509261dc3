import type { Command } from 'commander';
import pMap from 'p-map';
import { asObject, parseJson } from '#domain/json';
import { readEnvelope } from '#domain/log/envelope';
import { sign } from '#domain/log/signature';
import { EXIT } from '#infra/app/run-main';
import type { NewEvent } from '#infra/database/append-events';
import { InvalidInput, messageOf, UserError } from '#infra/errors';
import { count } from '#infra/numbers';
import { fieldOf, partsOf } from '#infra/paddle/raw-json';
import { readText } from '#infra/read-text';
import type { Settings } from '#infra/settings';
import { readSettings } from '../shared/context.js';
import { type JsonOption, print, report } from '../shared/output.js';

interface Answer {
  event_id: string;
  code: number;
  status: unknown;
  detail?: unknown;
}

export function addSend(program: Command): void {
  program
    .command('send')
    .description("sign envelopes, or a saved page of Paddle's event list, and post them")
    .argument('<file...>')
    .option('--url <url>', 'the webhook, if it is not the one on HOST and PORT')
    .option('--json', 'print JSON')
    .action(async (files: string[], options: JsonOption & { url?: string }) => {
      const settings = readSettings();
      const [secret] = settings.PADDLE_WEBHOOK_SECRET ?? [];
      if (!secret) throw new InvalidInput("Set PADDLE_WEBHOOK_SECRET to the service's own.");

      const url = options.url ?? webhookUrl(settings);
      const events = files.flatMap(eventsIn);
      const answers = await pMap(events, (event) => post(url, event, secret), { concurrency: 32 });
      report(options, answers, printAnswers);
      if (answers.some(({ code }) => code !== 200)) process.exitCode = EXIT.failed;
    });
}

function webhookUrl({ HOST, PORT }: Settings): string {
  const host = ['0.0.0.0', '::'].includes(HOST) ? '127.0.0.1' : HOST;
  return `http://${host.includes(':') ? `[${host}]` : host}:${PORT}/paddle/webhook`;
}

/** Each event keeps its own text, since the log keeps exactly what it is sent. */
function eventsIn(file: string): NewEvent[] {
  const text = readText(file);
  const json = parseJson(text);
  const isPage = Array.isArray(asObject(json).data) && !('event_id' in asObject(json));
  const list = isPage ? fieldOf(text, 'data') : Array.isArray(json) ? text : undefined;

  return (list === undefined ? [text] : partsOf(list)).map((part, index) => {
    const body = Buffer.from(part);
    const envelope = readEnvelope(body);
    if (!('problem' in envelope)) return { envelope, body };
    const place = list === undefined ? file : `${file}, event ${index + 1}`;
    throw new InvalidInput(`${place}: ${envelope.problem} Nothing was sent.`);
  });
}

async function post(url: string, { envelope, body }: NewEvent, secret: string): Promise<Answer> {
  const response = await fetch(url, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      'paddle-signature': sign(body, secret, Date.now() / 1000),
    },
    body: new Uint8Array(body),
    redirect: 'manual',
    signal: AbortSignal.timeout(10_000),
  }).catch((error: Error) => {
    throw new UserError(`Cannot reach ${url}: ${messageOf(error.cause ?? error)}. Is it running?`);
  });
  const { status, detail } = asObject(parseJson(await response.text()));
  return { event_id: envelope.event_id, code: response.status, status, detail };
}

function printAnswers(answers: Answer[]): void {
  const refused = answers.filter(({ code }) => code !== 200);
  const duplicates = answers.filter(({ status }) => status === 'duplicate').length;
  for (const { event_id, code, detail } of refused) {
    print(`${event_id}: ${code} ${typeof detail === 'string' ? detail : ''}`);
  }
  print(
    `Sent ${count(answers.length, 'event')}: ${answers.length - duplicates - refused.length} ` +
      `accepted, ${duplicates} duplicate, ${refused.length} refused.`,
  );
}
