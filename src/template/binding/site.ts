import type { Span, Value } from '../../document/index.ts';
import type { Registry } from '../environment/registry.ts';
import { isTemplateName } from '../file-names.ts';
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
export function place(
  { session, registry, files }: Site,
  name: string,
  declaredType: string,
  span: Span,
): Placement {
  const { target, via } = registry.resolve(declaredType, name, session.options.isType);
  const bases = via?.span ? [via.base ?? via.span.source.name] : files;
  return {
    declaredType,
    type: isTemplateName(target)
      ? { kind: 'template', file: session.library.locate(target, bases, via?.span ?? span) }
      : { kind: 'builtin', name: target },
    hooks: registry.hooks(name),
    restrictedActions: registry.restrictedActions(name),
    via,
  };
}
