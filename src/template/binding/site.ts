import { Diagnostics, type Span, type Value } from '../../document/index.ts';
import type { Mapping, Registry, Resolution } from '../environment/registry.ts';
import { isTemplateName } from '../file-names.ts';
import type { Contract } from '../model.ts';
import type { Placement } from './resource.ts';
import type { Session } from './session.ts';

/** Where in a tree one stack stands. */
export interface Site {
  readonly session: Session;
  readonly registry: Registry;
  /** Its template's file and those above it, the nearest first: a member's type may be written in any. */
  readonly files: readonly string[];
  /** The stacks above it. */
  readonly depth: number;
  readonly zones: Value;
}

/** Throws a `Failure` if the type comes to a file that is not there. */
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
  return session.library.locate(target, bases, via?.span ?? span);
}

function overriddenContract(site: Site, type: string, via: Mapping, span: Span): Contract | undefined {
  const { library, options, environment } = site.session;
  // Nothing may be using the general mapping, so what is wrong with it is no error here.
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
