import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Resource } from '../wire.ts';
import { LIVE_MILLISECONDS, Shown, useAnswer } from './answers.tsx';
import { Board } from './board.tsx';
import { Filter, matches, SIGNS, Status, type Tone, toneOf } from './parts.tsx';
import { linkTo, type ViewProps } from './place.ts';

/** One stack of the tree at a time, so that a large one stays readable. A filter searches them all. */
export function GraphView({ stack, place: { within = '' } }: ViewProps): JSX.Element {
  const [filter, setFilter] = useState('');
  const [chosen, choose] = useState<string>();
  const isShown = ({ address, type, status, within: own }: Resource): boolean =>
    filter ? matches(filter, address, type, status) : own === within;
  return (
    <Shown answer={useAnswer<Resource[]>('resources', { stack }, LIVE_MILLISECONDS)}>
      {(all) => {
        const shown = all.filter(isShown);
        const selected = shown.find(({ address }) => address === chosen);
        return (
          <>
            <div class="tools">
              <Filter text={filter} onChange={setFilter} />
              <Trail stack={stack} within={within} />
              <Tally resources={all} />
            </div>
            <div class="beside">
              <Board
                resources={shown}
                owners={new Set(all.map((one) => one.within))}
                isSearch={filter !== ''}
                selected={selected}
                onSelect={choose}
              />
              <aside aria-label="The chosen resource" aria-live="polite">
                {selected ? (
                  <Details stack={stack} resource={selected} all={all} />
                ) : (
                  <p class="quiet">Choose a resource, with a click or the arrow keys.</p>
                )}
              </aside>
            </div>
          </>
        );
      }}
    </Shown>
  );
}

function Trail({ stack, within }: { stack: string; within: string }): JSX.Element {
  const names = within ? within.split('/') : [];
  return (
    <span class="trail">
      {names.length > 0 &&
        [stack, ...names].map((name, depth) => (
          <a key={depth} href={linkTo({ stack, within: names.slice(0, depth).join('/') })}>
            {name}
          </a>
        ))}
    </span>
  );
}

function Tally({ resources }: { resources: readonly Resource[] }): JSX.Element {
  const totalOf = (tone: Tone): number => resources.filter(({ status }) => toneOf(status) === tone).length;
  const tones = (Object.keys(SIGNS) as Tone[]).filter(totalOf);
  return (
    <span class="tally">
      {tones.map((tone) => (
        <span key={tone} class={`status ${tone}`}>
          {SIGNS[tone]} {totalOf(tone)} {tone}
        </span>
      ))}
    </span>
  );
}

function Details({
  stack,
  resource,
  all,
}: {
  stack: string;
  resource: Resource;
  all: readonly Resource[];
}): JSX.Element {
  const { address, type, id, status, reason, needs } = resource;
  const members = all.filter(({ within }) => within === address).length;
  const users = all.filter((other) => other.needs.includes(address)).map((other) => other.address);
  const facts = Object.entries({
    Type: type,
    Id: id,
    Reason: reason,
    'Waits for': needs.join(', '),
    'Needed by': users.join(', '),
  });
  return (
    <>
      <h2>{address}</h2>
      <Status status={status} />
      <dl>
        {facts.flatMap(([name, value]) =>
          value ? [<dt key={name}>{name}</dt>, <dd key={`${name} value`}>{value}</dd>] : [],
        )}
      </dl>
      {members > 0 && (
        <a href={linkTo({ stack, within: address })}>
          Open its {members === 1 ? 'resource' : `${members} resources`}
        </a>
      )}
    </>
  );
}
