import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { commandHint, Failure, fail, isError, locate, systemReason } from '../document/index.ts';
import { redactingErrors } from '../operations/index.ts';
import { QUESTIONS, type Sources } from './questions.ts';
import type { Refusal } from './wire.ts';

const HOST = '127.0.0.1';

const FILES: Readonly<Record<string, readonly [file: string, type: string]>> = {
  '/': ['index.html', 'text/html'],
  '/main.js': ['main.js', 'text/javascript'],
  '/main.css': ['main.css', 'text/css'],
};

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-store',
};

export interface ConsoleOptions extends Sources {
  readonly port: number;
  readonly pageFolder: URL;
  /** The one to open on. */
  readonly stack?: string | undefined;
}

export interface RunningConsole {
  /** Its token is in the fragment, which a browser sends to nobody. */
  readonly url: string;
  close(): Promise<void>;
}

interface Answer {
  readonly status: number;
  readonly type: string;
  readonly body: string | Buffer;
}

/** It only reads: nothing that it is asked can change the state or the cloud. */
export async function startConsole(options: ConsoleOptions): Promise<RunningConsole> {
  const token = randomBytes(32).toString('base64url');
  const server = createServer(async (request, response) => {
    const { status, type, body } = await answer(request, token, options).catch(refusalFor);
    response.writeHead(status, { ...HEADERS, 'content-type': `${type}; charset=utf-8` }).end(body);
  });
  await once(server.listen(options.port, HOST), 'listening').catch((error) =>
    fail('cannot-listen', `Cannot listen on port ${options.port} of ${HOST}: ${systemReason(error)}.`),
  );
  const fragment = new URLSearchParams({ token, ...(options.stack && { stack: options.stack }) });
  return {
    url: `http://${HOST}:${(server.address() as AddressInfo).port}/#${fragment}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

async function answer(request: IncomingMessage, token: string, options: ConsoleOptions): Promise<Answer> {
  const { host = '', origin = `http://${host}`, authorization = '' } = request.headers;
  // Any web page can have its own name resolve to this machine. A tunnel may change the port.
  if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host) || origin !== `http://${host}`)
    return refusal(403, 'The console answers only its own page.');
  if (request.method !== 'GET') return refusal(405, 'The console only reads.');

  const { pathname, searchParams } = new URL(request.url ?? '/', origin);
  const [file, type] = FILES[pathname] ?? [];
  if (file && type) return { status: 200, type, body: await readFile(new URL(file, options.pageFolder)) };
  if (!isSame(authorization, `Bearer ${token}`))
    return refusal(401, 'Open the address that "hearth ui" printed.');
  const question = QUESTIONS[pathname];
  if (!question) return refusal(404, 'There is no such page.');
  return json(
    200,
    await redactingErrors(options.session, async () =>
      question(options, (name) => searchParams.get(name) ?? ''),
    ),
  );
}

function refusalFor(error: unknown): Answer {
  if (!(error instanceof Failure)) return refusal(500, 'Hearth itself failed.');
  const errors = error.diagnostics.filter(isError);
  return refusal(
    400,
    ...errors.map((error) =>
      [error.message, error.span && `(${locate(error.span)})`, commandHint(error)].filter(Boolean).join(' '),
    ),
  );
}

function refusal(status: number, ...errors: string[]): Answer {
  return json(status, { errors } satisfies Refusal);
}

function json(status: number, data: unknown): Answer {
  return { status, type: 'application/json', body: JSON.stringify(data) };
}

function isSame(given: string, known: string): boolean {
  const [left, right] = [Buffer.from(given), Buffer.from(known)];
  return left.length === right.length && timingSafeEqual(left, right);
}
