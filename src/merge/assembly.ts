import {
  child,
  compareKeys,
  type Diagnostics,
  type Entry,
  equals,
  fail,
  type Node,
  type Scalar,
  toNode,
  toText,
  toValue,
} from '../document/index.ts';
import { entriesIn, stringIn, withEntry } from './nodes.ts';
import type { Spelling } from './spelling.ts';

/** The types that merge by role, each with the property that names its image. */
const SERVER_TYPES = new Map([
  ['OS::Nova::Server', 'image'],
  ['AWS::EC2::Instance', 'ImageId'],
  ['AWS::AutoScaling::LaunchConfiguration', undefined],
]);

const ROLE = 'OpenStack::Role';
const ELEMENTS = 'OpenStack::ImageBuilder::Elements';

export interface AssemblyRules {
  readonly spelling: Spelling;
  /** The role that takes the place of each of these. */
  readonly roles: ReadonlyMap<string, string>;
  readonly changeImageParams: boolean;
  fileInclude(resource: Node): Node;
}

export type Rename = readonly [from: string, to: string];

/** The sections of the merged template, as fragments are added to them. */
export class Assembly {
  readonly descriptions: Node[] = [];
  readonly parameters = new Map<Scalar, Entry>();
  readonly resources = new Map<Scalar, Entry>();
  readonly outputs = new Map<Scalar, Entry>();
  /** Servers that now go by their role's name. */
  readonly renames: Rename[] = [];
  /** The parameters that have given way to one for each role. Several servers may share one. */
  readonly #imageParameters = new Map<Scalar, Entry>();

  constructor(
    private readonly rules: AssemblyRules,
    private readonly found: Diagnostics,
  ) {}

  add(path: string, fragment: Node): void {
    const { spelling } = this.rules;
    const section = (key: string): [Scalar, Entry][] => [...entriesIn(child(fragment, key), `"${key}"`)];
    const description = child(fragment, spelling.description);
    this.descriptions.push(toNode(toText((description && toValue(description)) ?? path), fragment.span));

    for (const [name, entry] of section(spelling.parameters)) {
      this.#keepFirst(this.parameters, name, entry, `Parameter ${name} from ${path}`);
    }
    for (const [name, entry] of section(spelling.outputs)) {
      this.#keepFirst(this.outputs, name, entry, `Output ${name} from ${path}`);
    }
    for (const [name, entry] of section(spelling.resources).sort(([left], [right]) =>
      compareKeys(left, right),
    )) {
      this.found.attempt(() => this.#addResource(name, entry, path));
    }
  }

  #addResource(name: Scalar, entry: Entry, path: string): void {
    const key = this.rules.spelling.type;
    const type =
      stringIn(child(entry.value, key)) ??
      fail('missing-key', `The resource "${name}" has no "${key}".`, { span: entry.keySpan });
    if (SERVER_TYPES.has(type)) this.#addServer(name, entry, SERVER_TYPES.get(type));
    else if (type !== 'FileInclude')
      this.#keepFirst(this.resources, name, entry, `Resource ${name} from ${path}`);
    else this.resources.set(name, { ...entry, value: this.rules.fileInclude(entry.value) });
  }

  #addServer(name: Scalar, server: Entry, imageProperty: string | undefined): void {
    const { spelling, roles, changeImageParams } = this.rules;
    const metadata = child(server.value, spelling.metadata);
    const ownRole = stringIn(child(metadata, ROLE)) ?? String(name);
    const role = roles.get(ownRole) ?? ownRole;
    if (role !== name) this.renames.push([String(name), role]);

    const value =
      changeImageParams && imageProperty ? this.#withRoleImage(server, imageProperty, role) : server.value;
    const holder = this.resources.get(role);
    if (!holder) {
      this.resources.set(role, { ...server, value });
      return;
    }
    let merged = holder.value;
    for (const [key, entry] of entriesIn(metadata, 'Metadata'))
      merged = this.#withMetadata(merged, key, entry, role);
    this.resources.set(role, { ...holder, value: merged });
  }

  /** Takes the server's image parameter away. The role's first server gets it back under the role's name. */
  #withRoleImage(server: Entry, property: string, role: string): Node {
    const { properties, getParam } = this.rules.spelling;
    const image = child(child(server.value, properties), property);
    const span = image?.span ?? server.keySpan;
    const name = stringIn(child(image, getParam));
    const parameter = name && (this.parameters.get(name) ?? this.#imageParameters.get(name));
    if (!name || !parameter) {
      return fail('bad-image-parameter', `With --change-image-params, "${property}" must read a parameter.`, {
        span,
        hint: `Write "${property}: {${getParam}: NAME}", and declare NAME in this file or an earlier one.`,
      });
    }
    this.parameters.delete(name);
    this.#imageParameters.set(name, parameter);
    if (this.resources.has(role)) return server.value;
    this.parameters.set(`${role}Image`, parameter);
    const reference = toNode(new Map([[getParam, `${role}Image`]]), span);
    return withEntry(server.value, [properties, property], { keySpan: span, value: reference });
  }

  #withMetadata(holder: Node, key: Scalar, entry: Entry, role: string): Node {
    const { metadata, properties, type } = this.rules.spelling;
    const held = entriesIn(child(holder, metadata), 'Metadata').get(key);
    if (!held) {
      const isConfig = stringIn(child(holder, type)) === 'OS::Heat::StructuredConfig';
      return withEntry(holder, isConfig ? [properties, 'config', key] : [metadata, key], entry);
    }
    if (key === ELEMENTS && held.value.kind === 'list' && entry.value.kind === 'list') {
      const items = [...held.value.items, ...entry.value.items];
      return withEntry(holder, [metadata, key], { ...held, value: { ...held.value, items } });
    }
    this.#compare(held, entry, `Role ${role} metadata key ${key}`);
    return holder;
  }

  #keepFirst(section: Map<Scalar, Entry>, name: Scalar, entry: Entry, subject: string): void {
    const first = section.get(name);
    if (first) this.#compare(first, entry, subject);
    else section.set(name, entry);
  }

  /** The message is worded as merge.py's is, since builds search their logs for it. */
  #compare(first: Entry, later: Entry, subject: string): void {
    if (equals(toValue(first.value), toValue(later.value))) return;
    this.found.warn('merge-conflict', `${subject} conflicts.`, {
      span: later.keySpan,
      related: [{ span: first.keySpan, message: 'the definition that is kept' }],
      concealed: true,
    });
  }
}
