import type { ComponentChildren, JSX } from 'preact';
import type { NamedTexts, Resource, ResourceValues, StackRow } from '../../wire.ts';
import { Shown, useAnswer } from '../answers.tsx';
import { Facts } from '../parts.tsx';
import { linkToResource } from '../place.ts';
import { Status } from '../status.tsx';
import { type Board, linkInto } from './boxes.tsx';

const MOST_LINKS = 12;
/** Attributes are read from the cloud, which is not worth doing for each box that an arrow key passes. */
const SETTLE_MILLISECONDS = 200;

export function Details({
  stack,
  board,
  resource,
}: {
  stack: StackRow;
  board: Board;
  resource: Resource;
}): JSX.Element {
  const { address, type, id, reason, needs, within } = resource;
  const inside = board.members.get(address)?.length;
  const links = (addresses: readonly string[]): ComponentChildren =>
    addresses.length > 0 && (
      <span class="links">
        {addresses.slice(0, MOST_LINKS).map((other) => (
          <a key={other} href={linkToResource(stack.name, other, within)}>
            {within ? other.slice(within.length + 1) : other}
          </a>
        ))}
        {addresses.length > MOST_LINKS && `and ${addresses.length - MOST_LINKS} more`}
      </span>
    );
  const facts = Object.entries({
    Reason: reason,
    Type: type,
    Id: id,
    'Waits for': links(needs),
    'Needed by': links([...board.related].filter((other) => !needs.includes(other))),
  });
  return (
    <>
      <h2>{address}</h2>
      <Status of={resource} />
      {inside && (
        <p>
          <a id="open-members" href={linkInto(board, address)}>
            Open its {inside === 1 ? 'resource' : `${inside} resources`}
          </a>
        </p>
      )}
      <Facts facts={facts.filter(([, value]) => value)} />
      {resource.status && resource.status !== 'DELETE_COMPLETE' && (
        <ValueLists stack={stack} resource={resource} />
      )}
    </>
  );
}

function ValueLists({
  stack,
  resource: { address, status },
}: {
  stack: StackRow;
  resource: Resource;
}): JSX.Element {
  const renewal = { version: `${stack.version} ${status}`, delay: SETTLE_MILLISECONDS };
  const list = (title: string, values: NamedTexts): ComponentChildren =>
    values.length > 0 && (
      <section class="value-list" aria-label={title}>
        <h3>{title}</h3>
        <Facts facts={values} />
      </section>
    );
  return (
    <Shown answer={useAnswer<ResourceValues>('resource', { stack: stack.name, address }, renewal)}>
      {({ properties, attributes }) => (
        <>
          {list('Properties', properties)}
          {list('Attributes', attributes)}
        </>
      )}
    </Shown>
  );
}
