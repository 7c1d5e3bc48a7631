import { readFileSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import {
  child,
  Diagnostics,
  type Dict,
  Failure,
  fail,
  type Node,
  parseDocument,
  type ReadSource,
  readSource,
  Source,
  type Span,
} from '../document/index.ts';
import { readEnvironmentFile } from './environment/file.ts';
import { type Registry, readRegistry } from './environment/registry.ts';
import { fileUrl, isRemote, isTemplateName, refuseRemote } from './file-names.ts';
import { Library } from './library.ts';
import { MAX_FILES } from './limits.ts';
import type { StackInputs } from './model.ts';
import { layerInputs } from './overlay.ts';
import { stringIn } from './syntax/fields.ts';
import { mayBeTemplate } from './syntax/template.ts';

/** A source of the files that are named by URL. */
export interface RemoteFiles {
  /**
   * The file's text, or `undefined` if it may not be fetched. Throws a `Failure` if fetching it fails.
   * @param template The URL of the root template, if one is being read.
   */
  read(url: string, template: string | undefined, wantedAt: Span | undefined): Promise<string | undefined>;
}

export interface GatherRequest {
  /** The template's path or URL. The environments are given the same way. */
  readonly template: string;
  readonly environments: readonly string[];
  readonly parameters: Dict;
  /** Without it, a remote file is refused unless the registry maps it to a local one. */
  readonly remoteFiles?: RemoteFiles | undefined;
}

export interface GatherOptions {
  /** Gets an error for each file that cannot be read. Without it, they are thrown together. */
  readonly found?: Diagnostics;
  /** Reads a local file. A file for which it gives the same `Source` as before is not parsed again. */
  readonly read?: ReadSource | undefined;
}

/** Reads a template, its environments and every file that they name, as the `openstack` client does. */
export async function gatherInputs(
  request: GatherRequest,
  options: GatherOptions = {},
): Promise<StackInputs> {
  const gatherer = new Gatherer(request.remoteFiles, options);
  const template = await gatherer.start(request.template, 'template');
  const environments = await gatherer.environments(request.environments);
  return { template, environments, files: await gatherer.finish(), parameters: request.parameters };
}

/** Adds the files that `request` names to stored inputs. New values override stored ones. */
export async function extendInputs(
  stored: StackInputs,
  request: Omit<GatherRequest, 'template'> & { readonly template?: string | undefined },
  options: GatherOptions = {},
): Promise<StackInputs> {
  const gatherer = new Gatherer(request.remoteFiles, options);
  const template =
    request.template === undefined ? stored.template : await gatherer.start(request.template, 'template');
  const environments = await gatherer.environments(request.environments);
  return layerInputs(stored, {
    template,
    environments,
    files: await gatherer.finish(stored),
    parameters: request.parameters,
  });
}

/** Reads environments without a template, and the files that they name. */
export async function gatherEnvironments(
  paths: readonly string[],
  remoteFiles?: RemoteFiles,
  options: GatherOptions = {},
): Promise<Pick<StackInputs, 'environments' | 'files'>> {
  const gatherer = new Gatherer(remoteFiles, options);
  return { environments: await gatherer.environments(paths), files: await gatherer.finish() };
}

type Role = 'template' | 'environment' | 'data';

interface Reference {
  readonly name: string;
  readonly role: Role;
  readonly span: Span;
  /** The base against which the name is resolved. By default, the file that holds the reference. */
  readonly base?: string | undefined;
  /** If the file may not be fetched, that is reported only where a stack is made of it. */
  readonly isOptional?: boolean;
}

const knownReferences: Readonly<Record<'environment' | 'other', WeakMap<Source, Reference[]>>> = {
  environment: new WeakMap(),
  other: new WeakMap(),
};

class Gatherer {
  readonly #files = new Map<string, string>();
  readonly #found: Diagnostics;
  readonly #environments: string[] = [];
  /** Remote files are read last, because any environment may map one to a local copy. */
  readonly #remote: (Reference & { readonly url: string })[] = [];
  #template: string | undefined;

  constructor(
    private readonly remoteFiles: RemoteFiles | undefined,
    private readonly options: GatherOptions,
  ) {
    this.#found = options.found ?? new Diagnostics();
  }

  /** Reads a file and returns its key in `files`. Throws a `Failure` if that file cannot be read. */
  async start(path: string, role: Role): Promise<string> {
    const url =
      /^(?:file|https?|ftp):\/\//.test(path) && URL.canParse(path)
        ? new URL(path).href
        : pathToFileURL(path).href;
    if (role === 'template') this.#template = url;
    else this.#environments.push(url);
    await this.#add(url, role, undefined);
    return url;
  }

  async environments(paths: readonly string[]): Promise<string[]> {
    const names: string[] = [];
    for (const path of paths) names.push(await this.start(path, 'environment'));
    return names;
  }

  /** @param stored Inputs whose environments come before those that were read. */
  async finish(stored?: StackInputs): Promise<Map<string, string>> {
    const registry = this.#remote.length > 0 ? this.#registry(stored) : undefined;
    // The list grows as remote files name others.
    for (const { url, role, span, isOptional } of this.#remote) {
      const copy = registry?.copyOf(url);
      try {
        await (copy ? this.#add(targetOf(copy), role, copy.span) : this.#add(url, role, span));
      } catch (error) {
        const isRefusal = error instanceof Failure && error.diagnostics[0]?.facts?.url === url;
        if (!(isOptional && isRefusal)) this.#found.absorb(error);
      }
    }
    if (!this.options.found) this.#found.throwIfErrors();
    return this.#files;
  }

  #registry(stored: StackInputs | undefined): Registry {
    const ignored = new Diagnostics();
    const files = [...(stored?.environments ?? []), ...this.#environments].map((name) => {
      const text = this.#files.get(name) ?? stored?.files.get(name) ?? '';
      return readEnvironmentFile(new Source(name, text), ignored);
    });
    return readRegistry(files, ignored);
  }

  async #add(url: string, role: Role, wantedAt: Span | undefined): Promise<void> {
    if (this.#files.has(url)) return;
    if (this.#files.size >= MAX_FILES)
      fail('too-large', `A stack cannot have more than ${MAX_FILES} files.`, { span: wantedAt });
    const source = await this.#read(url, role, wantedAt);
    this.#files.set(url, source.text);
    const library = Library.of(this.#files);
    library.keep(source);
    for (const reference of referencesIn(source, role, library)) {
      try {
        const target = targetOf(reference);
        if (isRemote(target)) this.#remote.push({ ...reference, url: target });
        else await this.#add(target, reference.role, reference.span);
      } catch (error) {
        this.#found.absorb(error);
      }
    }
  }

  async #read(url: string, role: Role, wantedAt: Span | undefined): Promise<Source> {
    if (isRemote(url)) {
      const text = await this.remoteFiles?.read(url, this.#template, wantedAt);
      return new Source(url, text ?? refuseRemote(url, wantedAt));
    }
    const { read = readSource } = this.options;
    const path = localPath(url, wantedAt);
    try {
      return read(path, url, wantedAt);
    } catch (error) {
      const isBinary = error instanceof Failure && error.diagnostics[0]?.facts?.cause === 'encoding';
      if (role !== 'data' || !isBinary) throw error;
      const hint = 'If it is text, save it as UTF-8.';
      this.#found.warn('binary-file', 'This file is not UTF-8 text, so its content is passed in base64.', {
        span: wantedAt,
        hint,
      });
      const encoded = readFileSync(path).toString('base64');
      return new Source(url, encoded.replace(/.{1,76}/g, '$&\n'));
    }
  }
}

/** The URL of the file that a reference names. */
function targetOf({ name, base, span }: Pick<Reference, 'name' | 'base' | 'span'>): string {
  const holder = span.source.name;
  const target =
    fileUrl(name, base ?? holder) ??
    fail('unreadable-file', `"${name}" is not the name of a file.`, { span });
  if (isRemote(holder) && !isRemote(target))
    fail('remote-file', 'A remote file cannot name a local one.', { span });
  return target;
}

function localPath(url: string, span: Span | undefined): string {
  try {
    return fileURLToPath(url);
  } catch {
    return fail('unreadable-file', `"${url}" is not the name of a file.`, { span });
  }
}

function referencesIn(source: Source, role: Role, library: Library): Reference[] {
  const known = knownReferences[role === 'environment' ? role : 'other'];
  const references = known.get(source) ?? findReferences(source, role, library);
  known.set(source, references);
  return references;
}

/** The files that a source refers to. An unparsable source has none: its error is reported when it is loaded. */
function findReferences(source: Source, role: Role, library: Library): Reference[] {
  const ignored = new Diagnostics();
  if (role === 'environment') {
    const registry = readEnvironmentFile(source, ignored).resource_registry?.value;
    return registry ? registryReferences(registry, stringIn(child(registry, 'base_url'))) : [];
  }
  if (!mayBeTemplate(source.text)) return [];
  // A template is compiled sooner or later, so compiling it now saves parsing it twice.
  const compiled = role === 'template' ? ignored.attempt(() => library.template(source.name)) : undefined;
  const root = compiled?.root ?? ignored.attempt(() => parseDocument(source));
  return root ? templateReferences(root) : [];
}

/** Like the `openstack` client, this reads every `get_file` and `type` key at any depth, a group's included. */
function templateReferences(node: Node): Reference[] {
  if (node.kind !== 'map') return node.kind === 'list' ? node.items.flatMap(templateReferences) : [];
  return [...node.entries].flatMap(([key, { value }]): Reference[] => {
    const name = stringIn(value);
    if (name === undefined) return templateReferences(value);
    if (key === 'get_file') return [{ name, role: 'data', span: value.span }];
    if (key === 'TemplateURL' && isRemote(name))
      return [{ name, role: 'template', span: value.span, isOptional: true }];
    return key === 'type' && isTemplateName(name) ? [{ name, role: 'template', span: value.span }] : [];
  });
}

function registryReferences(node: Node, base: string | undefined): Reference[] {
  if (node.kind === 'map')
    return [...node.entries.values()].flatMap(({ value }) => registryReferences(value, base));
  const name = stringIn(node);
  return name !== undefined && isTemplateName(name)
    ? [{ name, role: 'template', span: node.span, base }]
    : [];
}
