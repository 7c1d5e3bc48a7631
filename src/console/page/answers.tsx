import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Refusal, StackRow } from '../wire.ts';
import { token } from './place.ts';

export const LIVE_MILLISECONDS = 1000;

/** Neither `data` nor `errors` is set while the first answer is awaited. */
export interface Answer<T> {
  readonly data?: T;
  readonly errors?: readonly string[];
  readonly lacksToken?: boolean;
  /** It is for an earlier version, and a new one is on its way. */
  readonly isStale?: boolean;
}

export interface Renewal {
  /** Asks again whenever this changes. */
  readonly version?: string;
  /** Asks again this many milliseconds after each answer, while the page is in view. */
  readonly every?: number | undefined;
  /** Waits this many milliseconds before asking, in case the user moves on. */
  readonly delay?: number;
}

/** Follows a stack's runs, and asks nothing between them. */
export function following({ version, isBusy }: StackRow): Renewal {
  return { version, every: isBusy ? LIVE_MILLISECONDS : undefined };
}

export function useAnswer<T>(
  question: string,
  given: Readonly<Record<string, string>> = {},
  { version, every, delay }: Renewal = {},
): Answer<T> {
  const url = `/api/${question}?${new URLSearchParams(given)}`;
  const [last, setLast] = useState<{ url: string; version: string | undefined; answer: Answer<T> }>();
  const lastReply = useRef<Reply>(undefined);
  useEffect(() => {
    let isWanted = true;
    let timer: number;
    lastReply.current = undefined;
    async function poll(): Promise<void> {
      const reply = lastReply.current && document.hidden ? lastReply.current : await ask(url);
      if (!isWanted) return;
      // An unchanged answer is not parsed or drawn again, which matters with thousands of resources.
      if (reply.text !== lastReply.current?.text) setLast({ url, version, answer: answerOf(reply) });
      lastReply.current = reply;
      if (every) timer = setTimeout(poll, every);
    }
    timer = setTimeout(poll, delay);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [url, version, every, delay]);
  return last?.url === url ? { ...last.answer, isStale: last.version !== version } : {};
}

export function Shown<T>({
  answer,
  children,
}: {
  answer: Answer<T>;
  children(data: T): ComponentChildren;
}): JSX.Element {
  if (answer.data) return <>{children(answer.data)}</>;
  if (!answer.errors) return <p class="quiet">Loading…</p>;
  return (
    <ul class="errors" role="alert">
      {answer.errors.map((error) => (
        <li key={error}>{error}</li>
      ))}
    </ul>
  );
}

interface Reply {
  readonly status: number;
  readonly text: string;
}

const SILENCE: Refusal = { errors: ['The console does not answer. Is "hearth ui" still running?'] };

async function ask(url: string): Promise<Reply> {
  try {
    const response = await fetch(url, { headers: { authorization: `Bearer ${token()}` } });
    return { status: response.status, text: await response.text() };
  } catch {
    return { status: 0, text: JSON.stringify(SILENCE) };
  }
}

function answerOf<T>({ status, text }: Reply): Answer<T> {
  const body = JSON.parse(text);
  return status === 200 ? { data: body } : { errors: (body as Refusal).errors, lacksToken: status === 401 };
}
