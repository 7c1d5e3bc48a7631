import { pathToFileURL } from 'node:url';
import { CompletionItemKind } from 'vscode-languageserver';
import { child, Diagnostics, type Node } from '../../document/index.ts';
import {
  type Attribute,
  allTypes,
  findType,
  type ResourceType,
  type Support,
} from '../../resources/index.ts';
import {
  fileUrl,
  isTemplateName,
  type Registry,
  readEnvironmentFile,
  readRegistry,
  stringIn,
} from '../../template/index.ts';
import { paragraphs, plain } from '../text/markdown.ts';
import { pathOf } from '../workspace/files.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { fileNames } from './file-names.ts';
import { type Name, prefixed } from './name.ts';
import { field, TemplateView } from './template-view.ts';

/** The properties in which groups define their members. */
export const MEMBER_KEYS = ['resource_def', 'resource'];

/** A resource's or a group member's definition, and what its type stands for. */
export interface Resolved {
  readonly type: ResourceType | TemplateView;
  readonly properties: Node | undefined;
  /** The template that has the definition. */
  readonly owner: TemplateView;
}

/** Resource types as a file sees them, through the registries of its environments. */
export class Types {
  #registry: Registry | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly environments: readonly string[],
  ) {}

  get registry(): Registry {
    const ignored = new Diagnostics();
    this.#registry ??= readRegistry(
      this.environments
        .flatMap((path) => this.workspace.files.source(path) ?? [])
        .map((source) => readEnvironmentFile(source, ignored)),
      ignored,
    );
    return this.#registry;
  }

  template(path: string): TemplateView | undefined {
    const document = this.workspace.document(path);
    return document && new TemplateView(path, document.root);
  }

  /** @param from The file that names the type. */
  find(name: string, from: string, resource: string = ''): ResourceType | TemplateView | undefined {
    const isType = (each: string): boolean => findType(each) !== undefined;
    const { target, via } =
      new Diagnostics().attempt(() => this.registry.resolve(name, resource, isType)) ?? {};
    if (target === undefined || !isTemplateName(target)) return findType(target ?? name);
    const url = fileUrl(target, via?.base ?? via?.span?.source.name ?? pathToFileURL(from).href);
    return url?.startsWith('file:') ? this.template(pathOf(url)) : undefined;
  }

  resolve(owner: TemplateView, definition: Node | undefined, resource: string = ''): Resolved | undefined {
    const read = (key: string): Node | undefined =>
      field(definition, owner.vocabulary.resourceKeys, key) ?? child(definition, key);
    const name = stringIn(read('type'));
    const type = name === undefined ? undefined : this.find(name, owner.path, resource);
    return type && { type, properties: read('properties'), owner };
  }

  resource(owner: TemplateView, name: string): Resolved | undefined {
    return this.resolve(owner, owner.resource(name), name);
  }

  /** What a group is made of. */
  member({ type, properties, owner }: Resolved): Resolved | undefined {
    if (type instanceof TemplateView || type.kind !== 'nested') return undefined;
    return this.resolve(owner, MEMBER_KEYS.map((key) => child(properties, key)).find(Boolean));
  }

  /** The types that the file `from` can name. */
  names(from: string, typed: string): Name[] {
    const mapped = this.registry.mappedTypes.map(({ name, target, span }): Name => {
      const type = name === typed ? this.find(name, from) : undefined;
      const template = type instanceof TemplateView ? type : undefined;
      return {
        label: name,
        kind: CompletionItemKind.Class,
        detail: target,
        doc: () => plain(template?.description ?? ''),
        declaredAt: template?.root?.span.source.span(0) ?? span,
      };
    });
    const builtIn = allTypes().filter(({ type }) => !mapped.some(({ label }) => label === type));
    return [...mapped, ...builtIn.map(typeName), ...fileNames(from, typed, isTemplateName)];
  }

  /** What `get_attr` can ask a resource for. A dotted attribute reaches into it, as far as `typed` goes. */
  attributes(resolved: Resolved | undefined, typed: string): Name[] {
    if (!resolved) return [];
    const { type } = resolved;
    const [path = '', inner = ''] = /^resource\.([^.]+)\./.exec(typed) ?? [];
    const within = (target: Resolved | undefined): Name[] =>
      path ? prefixed(path, this.attributes(target, typed.slice(path.length))) : [];
    if (type instanceof TemplateView) {
      const resources = typed.startsWith('resource.') ? prefixed('resource.', type.resources) : [];
      const outputs = typed.startsWith('outputs.') ? prefixed('outputs.', type.outputs) : type.outputs;
      return [...outputs, ...resources, ...within(path ? this.resource(type, inner) : undefined)];
    }
    const own = Object.entries({ show: { doc: 'All that the cloud says of it.' }, ...type.attributes });
    const member = type.open?.attributes ? this.member(resolved) : undefined;
    return [
      ...own.map(([label, attribute]): Name => {
        const { doc = '', type: detail = 'attribute', support = 'supported' } = attribute as Attribute;
        return {
          label,
          kind: CompletionItemKind.Field,
          detail,
          doc: () => plain(doc),
          ...supportOf(support),
        };
      }),
      ...(path ? within(member) : this.attributes(member, typed)),
    ];
  }
}

function typeName({ type, doc, kind, support }: ResourceType): Name {
  return {
    label: type,
    kind: CompletionItemKind.Class,
    doc: () => paragraphs(plain(doc), kind === 'described' && 'Hearth can validate it, but not deploy it.'),
    ...supportOf(support),
  };
}

function supportOf(support: Support | undefined): Pick<Name, 'isDeprecated' | 'isHidden'> {
  return { isDeprecated: support === 'deprecated', isHidden: support === 'hidden' };
}
