import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Explanation, ParameterKey } from '../wire.ts';
import { Shown, useAnswer } from './answers.tsx';
import { idOfChoice } from './focus.ts';
import { Filter, filtered, Paged } from './parts.tsx';
import { amendPlace, type Place } from './place.ts';

type Keys = readonly string[];

/** A key may contain a colon, so the place joins keys by line breaks. */
function choiceOf(keys: Keys): string {
  return keys.join('\n');
}

export function NodePage({ node, place }: { node: string; place: Place }): JSX.Element {
  const { filter, chosen = '' } = place;
  const found = (entries: readonly ParameterKey[]): JSX.Element => (
    <Paged
      items={filtered(leavesOf(entries, []), filter, ({ keys, text }) => [`${keys.join(':')}: ${text}`])}
      noun="keys"
    >
      {(shown) =>
        shown.map(({ keys, text }) => (
          <Leaf key={choiceOf(keys)} keys={keys} name={keys.join(':')} text={text} chosen={chosen} />
        ))
      }
    </Paged>
  );
  return (
    <>
      <h1>{node}</h1>
      <Filter place={place} />
      <div class="beside wide">
        <div class="tree">
          <Shown answer={useAnswer<ParameterKey[]>('parameters', { node })}>
            {(entries) =>
              filter
                ? found(entries)
                : entries.map((entry) => <Branch key={entry.name} entry={entry} above={[]} chosen={chosen} />)
            }
          </Shown>
        </div>
        <aside aria-label="Where the value comes from" aria-live="polite">
          {chosen ? (
            <Explained node={node} chosen={chosen} />
          ) : (
            <p class="quiet">Choose a value to see where it comes from.</p>
          )}
        </aside>
      </div>
    </>
  );
}

/** A real node has tens of thousands of values, so a map's are drawn only once it is opened. */
function Branch({ entry, above, chosen }: { entry: ParameterKey; above: Keys; chosen: string }): JSX.Element {
  const { name, text = '', members } = entry;
  const keys = [...above, name];
  const [isOpen, setOpen] = useState(chosen.startsWith(choiceOf([...keys, ''])));
  if (!members) return <Leaf keys={keys} name={name} text={text} chosen={chosen} />;
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{name}</summary>
      {isOpen &&
        members.map((member) => <Branch key={member.name} entry={member} above={keys} chosen={chosen} />)}
    </details>
  );
}

function Leaf({
  keys,
  name,
  text,
  chosen,
}: {
  keys: Keys;
  name: string;
  text: string;
  chosen: string;
}): JSX.Element {
  const choice = choiceOf(keys);
  return (
    <button
      id={idOfChoice(choice)}
      type="button"
      aria-pressed={choice === chosen}
      onClick={() => amendPlace({ chosen: choice })}
    >
      {name}: <code>{text}</code>
    </button>
  );
}

function Explained({ node, chosen }: { node: string; chosen: string }): JSX.Element {
  return (
    <Shown answer={useAnswer<Explanation>('explanation', { node, key: chosen })}>
      {(explanation) => <Origin explanation={explanation} />}
    </Shown>
  );
}

function Origin({
  explanation: { key, text, settings, references },
}: {
  explanation: Explanation;
}): JSX.Element {
  return (
    <section class="origin">
      <h2>
        {key} = <code>{text}</code>
      </h2>
      <ol>
        {settings.map(({ owner, place, written, outcome }) => (
          <li key={place} class={outcome}>
            <b>{outcome}</b> in {owner}: <code>{written}</code>
            <small>{place}</small>
          </li>
        ))}
      </ol>
      {references.map((reference) => (
        <Origin key={reference.key} explanation={reference} />
      ))}
    </section>
  );
}

function leavesOf(entries: readonly ParameterKey[], above: Keys): { keys: Keys; text: string }[] {
  return entries.flatMap(({ name, text = '', members }) =>
    members ? leavesOf(members, [...above, name]) : { keys: [...above, name], text },
  );
}
