import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Explanation, ParameterKey } from '../wire.ts';
import { Shown, useAnswer } from './answers.tsx';
import { Filter, matches } from './parts.tsx';

const MOST_FOUND = 500;

type Keys = readonly string[];

export function NodePage({ node }: { node: string }): JSX.Element {
  const [filter, setFilter] = useState('');
  const [chosen, choose] = useState<Keys>();
  const found = (entries: readonly ParameterKey[]): JSX.Element[] =>
    leavesOf(entries, [])
      .filter(({ keys, text }) => matches(filter, keys.join(':'), text))
      .slice(0, MOST_FOUND)
      .map(({ keys, text }) => (
        <Leaf key={keys.join('\n')} name={keys.join(':')} text={text} onClick={() => choose(keys)} />
      ));
  return (
    <>
      <h1>{node}</h1>
      <Filter text={filter} onChange={setFilter} />
      <div class="beside wide">
        <div class="tree">
          <Shown answer={useAnswer<ParameterKey[]>('parameters', { node })}>
            {(entries) =>
              filter
                ? found(entries)
                : entries.map((entry) => (
                    <Branch key={entry.name} entry={entry} above={[]} onChoose={choose} />
                  ))
            }
          </Shown>
        </div>
        <aside aria-label="Where the value comes from" aria-live="polite">
          {chosen ? (
            <Explained node={node} keys={chosen} />
          ) : (
            <p class="quiet">Choose a value to see where it comes from.</p>
          )}
        </aside>
      </div>
    </>
  );
}

/** A real node has tens of thousands of values, so a map's are drawn only once it is opened. */
function Branch({
  entry,
  above,
  onChoose,
}: {
  entry: ParameterKey;
  above: Keys;
  onChoose(keys: Keys): void;
}): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const { name, text = '', members } = entry;
  const keys = [...above, name];
  if (!members) return <Leaf name={name} text={text} onClick={() => onChoose(keys)} />;
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{name}</summary>
      {isOpen &&
        members.map((member) => <Branch key={member.name} entry={member} above={keys} onChoose={onChoose} />)}
    </details>
  );
}

function Leaf({ name, text, onClick }: { name: string; text: string; onClick(): void }): JSX.Element {
  return (
    <button type="button" onClick={onClick}>
      {name}: <code>{text}</code>
    </button>
  );
}

function Explained({ node, keys }: { node: string; keys: Keys }): JSX.Element {
  return (
    <Shown answer={useAnswer<Explanation>('explanation', { node, key: keys.join('\n') })}>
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
