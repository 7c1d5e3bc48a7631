import { type JSX, render } from 'preact';
import { useRef } from 'preact/hooks';
import type { Overview } from '../wire.ts';
import { LIVE_MILLISECONDS, Shown, useAnswer } from './answers.tsx';
import { keepFocus } from './focus.ts';
import { NodePage } from './inventory.tsx';
import { Filter, filtered, localTime, Table } from './parts.tsx';
import { keepTokenOf, linkTo, type Place, usePlace } from './place.ts';
import { StackPage } from './stack.tsx';
import { Sign, Status, statusWords, toneOf } from './status.tsx';

function Console(): JSX.Element {
  const place = usePlace();
  const overview = useAnswer<Overview>('overview', {}, { every: LIVE_MILLISECONDS });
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
        {overview.lacksToken && <TokenField />}
      </main>
    </>
  );
}

/** For a link that is opened in another browser, or after a restart. The next poll uses the token. */
function TokenField(): JSX.Element {
  return (
    <label class="tools">
      Or paste it here, to stay on this view:
      <input type="password" autocomplete="off" onInput={(event) => keepTokenOf(event.currentTarget.value)} />
    </label>
  );
}

function Menu({ overview, place }: { overview: Overview; place: Place }): JSX.Element {
  const stacks = filtered(overview.stacks, place.menu, (stack) => [stack.name, statusWords(stack)]);
  return (
    <>
      <p class="quiet">
        {overview.user} in {[overview.project, overview.cloud, overview.region].filter(Boolean).join(', ')}
      </p>
      <Filter place={place} part="menu" />
      <h2>Stacks</h2>
      <div class="entries">
        {stacks.map((stack) => (
          <a
            key={stack.name}
            href={linkTo({ stack: stack.name, menu: place.menu })}
            aria-current={stack.name === place.stack}
          >
            <Sign tone={toneOf(stack)} /> {stack.name}
          </a>
        ))}
      </div>
      {overview.hasInventory && <Nodes place={place} />}
    </>
  );
}

function Nodes({ place }: { place: Place }): JSX.Element {
  const link = (node: string): JSX.Element => (
    <a key={node} href={linkTo({ node, menu: place.menu })} aria-current={node === place.node}>
      {node}
    </a>
  );
  return (
    <>
      <h2>Nodes</h2>
      <div class="entries">
        <Shown answer={useAnswer<string[]>('nodes')}>
          {(nodes) => filtered(nodes, place.menu, (node) => [node]).map(link)}
        </Shown>
      </div>
    </>
  );
}

function Content({ overview: { stacks }, place }: { overview: Overview; place: Place }): JSX.Element {
  const everBuilt = useRef(new Set<string>()).current;
  for (const { name, status } of stacks) if (status) everBuilt.add(name);
  if (place.node) return <NodePage key={place.node} node={place.node} place={place} />;
  if (!place.stack) return <StackList stacks={stacks} />;

  const stack = stacks.find(({ name }) => name === place.stack);
  const isDeleted = everBuilt.has(place.stack) && !stack?.status;
  return (
    <>
      {(isDeleted || !stack) && (
        <p class="warning" role="status">
          {isDeleted ? `The stack "${place.stack}" has been deleted.` : `There is no stack "${place.stack}".`}{' '}
          <a href={linkTo({})}>All stacks</a>
        </p>
      )}
      {stack && <StackPage key={stack.name} stack={stack} place={place} />}
    </>
  );
}

function StackList({ stacks }: Pick<Overview, 'stacks'>): JSX.Element {
  const rows = stacks.map((stack) => [
    <a key="name" href={linkTo({ stack: stack.name })}>
      {stack.name}
    </a>,
    <Status key="status" of={stack} />,
    localTime(stack.updatedAt),
    stack.reason,
  ]);
  return (
    <>
      <h1>Stacks</h1>
      {rows.length > 0 ? (
        <Table heading={['Name', 'Status', 'Updated', 'Reason']} rows={rows} />
      ) : (
        <p class="quiet">No stacks.</p>
      )}
    </>
  );
}

keepFocus();
render(<Console />, document.body);
