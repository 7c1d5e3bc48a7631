import { isKeyOf, isMarkOf, keyInName, pathOfAddress, pathOfMark, shorten } from '../engine/index.ts';
import { groupBy, Multimap } from '../graph/index.ts';
import { keyOf } from '../operations/index.ts';
import type { ListedObject, Mark } from '../resources/index.ts';
import { type Address, asObject, type ObjectRecord, type StackRecord } from '../state/index.ts';
import type { Records } from '../tree/index.ts';
import type { Survey } from './survey.ts';

const KEY = '[a-z2-7]{12}';
/** What follows a group's generated name in a member's: an index or a scaling group's name for it, and a key. */
const MEMBER = new RegExp(`^-(\\d+|${KEY})-${KEY}(?:-|$)`);
const NESTED_KEY = new RegExp(`^(${KEY})-`);

/** The ids of the stacks with this name that have objects in the cloud, each with those objects. */
export function namesakesIn(
  { objects, guestContainers }: Survey,
  stackName: string,
): Map<string, ListedObject[]> {
  const marked = [...objects, ...guestContainers].filter(
    ({ mark }) => mark?.stackId && isMarkOf(mark, stackName),
  );
  return new Map(
    groupBy(marked, ({ mark }) => mark?.stackId).map((own) => [own[0].mark?.stackId ?? '', own]),
  );
}

/** What the marks and generated names in a project say about one stack. It asks the cloud nothing. */
export class Clues {
  /** The objects whose marks name this very stack. */
  readonly marked: readonly ListedObject[];
  /** Another stack of the same name has objects in the project. */
  readonly hasNamesake: boolean;
  readonly #otherIds: readonly string[];
  readonly #released: ReadonlySet<string>;
  /** The stack has keys from before they had a checksum, so a key that fails it may still be the stack's. */
  readonly #hasOldKeys: boolean;
  readonly #byPath = new Multimap<string, ListedObject>();
  readonly #byKey = new Map<string, Mark>();
  readonly #members = new Multimap<string, string>();
  readonly #nestedKeys = new Multimap<string, string>();
  /** The generated names of the objects that may be the stack's, and whose marks give no address. */
  readonly #names: readonly string[];

  /** @param earlier The records that the state or a backup holds. */
  constructor(
    survey: Survey,
    private readonly stack: StackRecord,
    private readonly earlier: Records,
  ) {
    const namesakes = namesakesIn(survey, stack.name);
    const own = namesakes.get(stack.id) ?? [];
    this.#released = new Set(stack.releasedKeys);
    this.marked = own.filter(({ mark }) => !this.#released.has(mark?.key ?? ''));
    this.#otherIds = [...namesakes.keys()].filter((id) => id !== stack.id);
    this.hasNamesake = this.#otherIds.length > 0;
    this.#hasOldKeys = own.length === 0 || own.some(({ mark }) => !isKeyOf(mark?.key ?? '', stack.id));
    for (const object of this.marked) this.#index(object);
    this.#names = survey.objects.flatMap(
      (object) => (this.mayBeOwn(object) && keyInName(object.name) && object.name) || [],
    );
  }

  /** The objects whose marks give this address, unless the earlier records already account for those marks. */
  markedAt(address: Address): ListedObject[] {
    return [...this.#byPath.get(pathOfAddress(address))].filter((object) => this.isNewsAt(address, object));
  }

  isNewsAt(address: Address, { mark }: ListedObject): boolean {
    if (mark?.stackId !== this.stack.id || this.#released.has(mark.key)) return false;
    return (
      pathOfMark(mark) === pathOfAddress(address) && asObject(this.earlier.get(mark.key))?.mark !== mark.text
    );
  }

  /** Whether the object's mark shows that another state has moved or made it since the record was stored. */
  hasMovedOn({ key, mark, address, phase }: ObjectRecord): boolean {
    const present = this.#byKey.get(key);
    if (!present?.path) return false;
    return (
      phase.id === undefined || (present.text !== mark && pathOfMark(present) !== pathOfAddress(address))
    );
  }

  /** Whether the object's name was generated for this very stack. */
  hasProvenName({ name }: ListedObject): boolean {
    return Boolean(name?.startsWith(`${this.stack.name}-`)) && isKeyOf(keyInName(name) ?? '', this.stack.id);
  }

  get stackId(): string {
    return this.stack.id;
  }

  hasMarksWithin(address: Address): boolean {
    const path = pathOfAddress(address);
    return this.#byPath.get(path).size + this.#members.get(path).size > 0;
  }

  /** Whether an object with no address in its mark may be the stack's, by its token or its generated name. */
  mayBeOwn(object: ListedObject): boolean {
    const { mark, name } = object;
    const key = keyOf(object);
    if (key === undefined || mark?.path || this.#released.has(key)) return false;
    if (mark?.stackId) return mark.stackId === this.stack.id;
    // A helper, such as a server's port, has its owner's token, and a name that goes on after the key.
    if (mark && (!isMarkOf(mark, this.stack.name) || name?.includes(`-${key}-`))) return false;
    if (isKeyOf(key, this.stack.id)) return true;
    return this.#hasOldKeys && !this.#otherIds.some((id) => isKeyOf(key, id));
  }

  /** Those of the objects whose name was generated from `stem`, which is `{stack}-{resource}`. */
  namedAfter(stem: string, objects: readonly ListedObject[]): ListedObject[] {
    const named = objects.filter((object) => isNamedAfter(stem, object.name) && this.mayBeOwn(object));
    const proven = named.filter((object) => isKeyOf(keyOf(object) ?? '', this.stack.id));
    if (named.length > 0) return proven.length > 0 ? proven : named;
    // A renamed stack's objects keep their names, and the checksum shows that they are its own.
    const ending = stem.slice(this.stack.name.length);
    return objects.filter(({ name = '', mark }) => {
      const key =
        !mark && !name.startsWith(`${this.stack.name}-`) && name.includes(ending) && keyInName(name);
      return (
        key && name.endsWith(`${ending}-${key}`) && isKeyOf(key, this.stack.id) && !this.#released.has(key)
      );
    });
  }

  /** The key of the nested stack at this address, as the marks or the generated names of its objects give it. */
  nestedKey(address: Address, stem: string): string | undefined {
    const [marked] = this.#nestedKeys.get(pathOfAddress(address));
    if (marked) return marked;
    const rests = this.#names.flatMap((name) =>
      name.startsWith(`${stem}-`) ? name.slice(stem.length + 1) : [],
    );
    const keys = new Set(rests.flatMap((rest) => NESTED_KEY.exec(rest)?.[1] ?? []));
    return keys.size === 1 ? [...keys][0] : undefined;
  }

  /** The names in the nested stack at this address that have objects. */
  members(address: Address, key: string): string[] {
    const named = this.#names.flatMap((name) => MEMBER.exec(name.split(`-${key}`)[1] ?? '')?.[1] ?? []);
    return [...new Set([...this.#members.get(pathOfAddress(address)), ...named])];
  }

  #index(object: ListedObject): void {
    const path = pathOfMark(object.mark);
    if (!object.mark || path === undefined) return;
    this.#byKey.set(object.mark.key, object.mark);
    this.#byPath.add(path, object);
    const names = path.split('/');
    for (const [depth, step] of (object.mark.path?.slice(1, -1) ?? []).entries()) {
      const owner = names.slice(0, depth + 1).join('/');
      this.#nestedKeys.add(owner, step.slice(step.indexOf('=') + 1));
      this.#members.add(owner, names[depth + 1] ?? '');
    }
  }
}

/** Whether the name is `{stem}-{key}`, which may have been shortened to fit. */
export function isNamedAfter(stem: string, name: string | undefined): boolean {
  const key = name?.includes(`${stem.slice(-8)}-`) ? keyInName(name) : undefined;
  return name !== undefined && key !== undefined && shorten(`${stem}-${key}`, [...name].length) === name;
}
