import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Refusal } from '../wire.ts';

export const LIVE_MILLISECONDS = 1000;

/** Neither is set while the first answer is awaited. */
export interface Answer<T> {
  readonly data?: T;
  readonly errors?: readonly string[];
}

/** @param every Asks again this long after each answer, while the page is in view. */
export function useAnswer<T>(
  question: string,
  given: Readonly<Record<string, string>> = {},
  every?: number,
): Answer<T> {
  const url = `/api/${question}?${new URLSearchParams(given)}`;
  const [last, setLast] = useState<{ url: string; answer: Answer<T> }>();
  useEffect(() => {
    let isWanted = true;
    void (async (): Promise<void> => {
      do {
        const answer = every && document.hidden ? undefined : await ask<T>(url);
        if (isWanted && answer) setLast({ url, answer });
        await new Promise((resolve) => setTimeout(resolve, every));
      } while (every && isWanted);
    })();
    return () => {
      isWanted = false;
    };
  }, [url, every]);
  return last?.url === url ? last.answer : {};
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

async function ask<T>(url: string): Promise<Answer<T>> {
  try {
    const response = await fetch(url, {
      headers: { authorization: `Bearer ${sessionStorage.getItem('token')}` },
    });
    const body = await response.json();
    return response.ok ? { data: body } : (body as Refusal);
  } catch {
    return { errors: ['The console does not answer. Is "hearth ui" still running?'] };
  }
}
