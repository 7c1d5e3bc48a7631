import { Diagnostics, type Span, type Value } from '../../document/index.ts';
import type { Mapping, Registry, Resolution } from '../environment/registry.ts';
import { isTemplateName } from '../file-names.ts';
import type { Contract } from '../model.ts';
import type { Placement } from './resource.ts';
import type { Session } from './session.ts';

/** A stack's position among the nested stacks, and what it inherits from its parents. */
export interface Site {
  readonly session: Session;
  readonly registry: Registry;
  /**
   * The stack's template file and its ancestors', nearest first. A member's type may be relative to any of
   * them.
   */
  readonly files: readonly string[];
  /** How many levels the stack is below the root. */
  readonly depth: number;
  readonly zones: Value;
}

/** Looks a resource up in the registry. Throws a `Failure` if its type resolves to a missing file. */
export function place(site: Site, name: string, declaredType: string, span: Span): Placement {
  const { session, registry } = site;
  const resolution = registry.resolve(declaredType, name, session.options.isType);
  const { target, via } = resolution;
  const isTemplate = isTemplateName(target);
  return {
    declaredType,
    type: isTemplate
      ? { kind: 'template', file: fileOf(site, resolution, span) }
      : { kind: 'builtin', name: target },
    overridden: isTemplate && via ? overriddenContract(site, declaredType, via, span) : undefined,
    hooks: registry.hooks(name),
    restrictedActions: registry.restrictedActions(name),
    via,
  };
}

function fileOf({ session, files }: Site, { target, via }: Resolution, span: Span): string {
  const bases = via?.span ? [via.base ?? via.span.source.name] : files;
  return session.locate(target, bases, via?.span ?? span);
}

function overriddenContract(site: Site, type: string, via: Mapping, span: Span): Contract | undefined {
  const { library, options, environment } = site.session;
  // No resource may be using the type's general mapping, so errors in that template are ignored here.
  const template = new Diagnostics().attempt(() => {
    const general = site.registry.resolve(type, '', options.isType);
    const isOther = general.via !== via && isTemplateName(general.target);
    return isOther ? library.template(fileOf(site, general, span)) : undefined;
  });
  if (!template) return undefined;
  const properties = [...template.parameters.values()].map(({ name, type, default: fallback }) => {
    const required = !fallback && !environment.defaults.has(name);
    return [name, { type, required }] as const;
  });
  return { properties: new Map(properties), attributes: [...template.outputs.keys()] };
}
