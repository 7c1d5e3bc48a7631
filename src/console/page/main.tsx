import { type JSX, render } from 'preact';
import { useState } from 'preact/hooks';
import type { Overview } from '../wire.ts';
import { LIVE_MILLISECONDS, Shown, useAnswer } from './answers.tsx';
import { NodePage } from './inventory.tsx';
import { Filter, localTime, matches, SIGNS, Status, Table, toneOf } from './parts.tsx';
import { linkTo, type PageLocation, usePlace } from './place.ts';
import { StackPage } from './stack.tsx';

function Console(): JSX.Element {
  const place = usePlace();
  const overview = useAnswer<Overview>('overview', {}, LIVE_MILLISECONDS);
  return (
    <>
      <button type="button" class="skip" onClick={() => document.querySelector('main')?.focus()}>
        Skip to the content
      </button>
      <nav class="menu" aria-label="Stacks and nodes">
        <a class="brand" href={linkTo({})}>
          Hearth
        </a>
        {overview.data && <Menu overview={overview.data} place={place} />}
      </nav>
      <main tabIndex={-1}>
        <Shown answer={overview}>{(data) => <Content overview={data} place={place} />}</Shown>
      </main>
    </>
  );
}

function Menu({ overview, place }: { overview: Overview; place: PageLocation }): JSX.Element {
  const [filter, setFilter] = useState('');
  return (
    <>
      <p class="quiet">
        {overview.user} in {[overview.project, overview.cloud, overview.region].filter(Boolean).join(', ')}
      </p>
      <Filter text={filter} onChange={setFilter} />
      <h2>Stacks</h2>
      {overview.stacks
        .filter(({ name }) => matches(filter, name))
        .map(({ name, status }) => (
          <a key={name} href={linkTo({ stack: name })} aria-current={name === place.stack}>
            <span class={`sign ${toneOf(status)}`}>{SIGNS[toneOf(status)]}</span> {name}
          </a>
        ))}
      {overview.hasInventory && <Nodes filter={filter} place={place} />}
    </>
  );
}

function Nodes({ filter, place }: { filter: string; place: PageLocation }): JSX.Element {
  const link = (node: string): JSX.Element => (
    <a key={node} href={linkTo({ node })} aria-current={node === place.node}>
      {node}
    </a>
  );
  return (
    <>
      <h2>Nodes</h2>
      <Shown answer={useAnswer<string[]>('nodes')}>
        {(nodes) => nodes.filter((node) => matches(filter, node)).map(link)}
      </Shown>
    </>
  );
}

function Content({ overview, place }: { overview: Overview; place: PageLocation }): JSX.Element {
  if (place.node) return <NodePage key={place.node} node={place.node} />;
  const stack = overview.stacks.find(({ name }) => name === place.stack);
  if (stack) return <StackPage key={stack.name} stack={stack} place={place} />;
  const rows = overview.stacks.map(({ name, status, updatedAt, reason }) => [
    <a key="name" href={linkTo({ stack: name })}>
      {name}
    </a>,
    <Status key="status" status={status} />,
    localTime(updatedAt),
    reason,
  ]);
  return (
    <>
      <h1>Stacks</h1>
      <Table heading={['Name', 'Status', 'Updated', 'Reason']} rows={rows} />
    </>
  );
}

render(<Console />, document.body);
