import { readCloudSettings } from '../../src/openstack/index.ts';
import { detectDrift } from '../../src/operations/index.ts';
import { withGuest } from '../simulation/guest.ts';
import { createWorld, type World } from '../support/world.ts';
import { attr, type Row, type Stack, unique } from './table.ts';

/** How things stood after one step. */
export interface Stage {
  readonly ids: Readonly<Record<string, string>>;
  /** By row. */
  readonly attributes: Readonly<Record<string, Record<string, unknown>>>;
  readonly shown: Readonly<Record<string, unknown>>;
  /** What deploying the same template again would do. */
  readonly leftToDo: Readonly<Record<string, string>>;
  readonly drifted: readonly { readonly resource: string }[];
}

export interface History {
  readonly stages: readonly Stage[];
  readonly afterDelete: Readonly<Record<string, unknown>>;
}

export const stepOf = ({ steps }: Row, index: number) => steps[Math.min(index, steps.length - 1)];

export const stepCount = ({ rows }: Stack) =>
  Math.max(...Object.values(rows).map(({ steps }) => steps.length));

export function templateOf({ parameters, fixtures, rows }: Stack, index: number) {
  const resources = mapValues(rows, (row) => ({
    type: row.type,
    properties: { ...row.base, ...stepOf(row, index).set },
    ...row.extra,
  }));
  const outputs = mapValues(rows, ({ steps }, name) => {
    const wanted = Object.assign({}, ...steps.map(({ attributes }) => attributes));
    return { value: mapValues(wanted, (_, attribute) => attr(name, attribute)) };
  });
  return { parameters, resources: { ...fixtures, ...resources }, outputs };
}

/** Takes a stack through its steps and deletes it, reading every row back each time. */
export async function live(stack: Stack): Promise<History> {
  const settings = stack.admin ? readCloudSettings({ cloud: 'lab-admin', env: process.env }) : undefined;
  const world = await createWorld({ settings, manual: true });
  const name = unique(`catalogue-${stack.title.replace(/\W+/g, '-').toLowerCase()}`);
  withGuest(world, name);
  try {
    const stages: Stage[] = [];
    for (let index = 0; index < stepCount(stack); index++)
      stages.push(await deploy(world, name, stack, index));
    await world.down(name);
    return { stages, afterDelete: await readBack(world, name, stack, stages.at(-1)) };
  } finally {
    await world.close();
  }
}

async function deploy(world: World, name: string, stack: Stack, index: number): Promise<Stage> {
  const template = templateOf(stack, index);
  const options = { files: stack.files, timeoutMinutes: 10 };
  const { outputs: attributes } = await world.up(name, template, options);
  const current = (await world.resources(name)).filter(({ retired }) => !retired);
  const ids = Object.fromEntries(current.map(({ resource, id }) => [resource, id]));
  const shown = await readBack(world, name, stack, { ids, attributes });
  const { drifted } = await world.command((session) => detectDrift(session, name));
  return { ids, attributes, shown, drifted, leftToDo: (await world.plan(name, template, options)).actions };
}

async function readBack(world: World, stackName: string, { rows }: Stack, { ids, attributes }) {
  const readings = Object.entries(rows).map(async ([name, row]) => {
    const own = { id: ids[name], attributes: attributes[name] };
    return [
      name,
      await row.read({ ...own, idOf: (other) => ids[other], cloud: world.cloud, world, stackName }),
    ];
  });
  return Object.fromEntries(await Promise.all(readings));
}

export function mapValues(object: object, change) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}
