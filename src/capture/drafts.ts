import { type Dict, fromPlain } from '../document/index.ts';
import {
  type Fields,
  normalise,
  nounOf,
  type ObjectType,
  pathText,
  type Reference,
  type Sketch,
} from '../resources/index.ts';
import { DIALECTS } from '../template/index.ts';
import { mapReferences, readProperties, referencesIn } from './properties.ts';
import { capturedTypes, type FoundObject, type ProjectSurvey } from './survey.ts';

/** An object as a resource would describe it, with ids that are not resolved yet. */
export interface Draft extends FoundObject, Sketch {
  readonly id: string;
  readonly properties: Fields;
  readonly references: readonly Reference[];
  readonly omissions: readonly string[];
}

const FUNCTION_NAMES = new Set(DIALECTS.flatMap(({ functions }) => [...functions.keys()]));

export async function draftOf(found: FoundObject, survey: ProjectSurvey): Promise<Draft> {
  const { type, live } = found;
  const sketch = (await type.capture?.sketch?.(live as never, survey)) ?? {};
  const bare = { ...found, ...sketch, id: live.id, properties: {}, references: [], omissions: [] };
  if (sketch.isImplied) return bare;

  const reading = readProperties(type, live, sketch.properties ?? {});
  const calls = Object.keys(reading.properties).filter((key) => readsAsCall(reading.properties[key]));
  const properties = Object.fromEntries(
    Object.entries(reading.properties).filter(([key]) => !calls.includes(key)),
  );
  const references = referencesIn(properties);
  return {
    ...bare,
    properties,
    references,
    omissions: [
      ...(sketch.omissions ?? []),
      ...reading.unwritten.map((field) => `its "${field}"`),
      ...calls.map((key) => `its "${key}", which a template would take for a function`),
    ],
    whyNot: sketch.whyNot ?? whyInvalid(type, properties) ?? (await whyUnresolvable(references, survey)),
  };
}

/** The words for an object of this type, such as "floating IP". */
export function nounFor({ type, naming }: ObjectType): string {
  if (naming?.provides) return nounOf(naming.provides.kind);
  const words = (type.split('::').at(-1) ?? type).replace('QoS', 'Qos');
  return words.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ').toLowerCase();
}

export function labelOf({ type, id, live }: Draft): string {
  const name = live.name || live.floating_ip_address;
  return `${nounFor(type)} ${name && name !== id ? `${name} (${id})` : id}`;
}

let providers: ReadonlyMap<string | undefined, ObjectType> | undefined;

/** The captured type whose objects a look-up of this kind finds. Images and flavors have none. */
export function typeProviding(kind: string): ObjectType | undefined {
  providers ??= new Map(capturedTypes().map((type) => [type.naming?.provides?.kind, type]));
  return providers.get(kind);
}

/** A user's map with one key, such as the metadata `repeat: daily`, cannot be told from a function's call. */
function readsAsCall(value: unknown): boolean {
  const keys = value !== null && typeof value === 'object' ? Object.keys(value) : [];
  return keys.length === 1 && FUNCTION_NAMES.has(keys[0] ?? '');
}

/** The cloud may allow more than the schema does, such as a newer protocol. */
function whyInvalid(type: ObjectType, properties: Fields): string | undefined {
  const [problem] = normalise(type, fromPlain(mapReferences(properties, ({ id }) => id)) as Dict).problems;
  if (!problem) return undefined;
  const what = problem.path.length > 0 ? `its "${pathText(problem.path)}"` : 'it';
  return `${type.type} does not allow ${what} (${problem.message.replace(/\.$/, '')})`;
}

/** An image or a flavor can be deleted while a server has it, and a plan would fail to find it. */
async function whyUnresolvable(
  references: readonly Reference[],
  survey: ProjectSurvey,
): Promise<string | undefined> {
  for (const { kind, id } of references) {
    const mayBeGone = kind === 'glance.image' || kind === 'nova.flavor';
    if (mayBeGone && !(await survey.exists(kind, id)))
      return `this login cannot find its ${nounOf(kind)} ${id}`;
  }
  return undefined;
}
