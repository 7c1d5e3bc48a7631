import { readPlace } from './place.ts';

/** The id of the element that stands for a resource or a key. */
export function idOfChoice(choice: string): string {
  return `choice-${encodeURIComponent(choice)}`;
}

/**
 * Keeps the focus across reloads and Back, for elements that have an id. A new place starts on what it has chosen.
 * The element may be drawn much later, once an answer has come.
 */
export function keepFocus(): void {
  let wanted: string | undefined;
  const tryFocus = (): void => {
    if (wanted && wanted !== document.activeElement?.id) document.getElementById(wanted)?.focus();
  };
  const arrive = (): void => {
    const { chosen } = readPlace();
    wanted = history.state?.focus ?? (chosen && idOfChoice(chosen));
    // The element of the place before may still be there, about to be replaced.
    setTimeout(tryFocus);
  };
  const giveUp = (): void => {
    wanted = undefined;
  };

  addEventListener('focusin', ({ target }) => {
    const { id } = target as Element;
    if (id) history.replaceState({ focus: id }, '');
  });
  addEventListener('hashchange', arrive);
  for (const event of ['keydown', 'pointerdown', 'wheel', 'input']) addEventListener(event, giveUp, true);
  new MutationObserver(tryFocus).observe(document.body, { childList: true, subtree: true });
  arrive();
}
