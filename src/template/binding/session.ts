import { type Diagnostic, Diagnostics, Failure, isError, type Span } from '../../document/index.ts';
import { concealNear } from '../conceal.ts';
import { Environment } from '../environment/environment.ts';
import { fileUrl, isRemote } from '../file-names.ts';
import { Library } from '../library.ts';
import type { StackInputs } from '../model.ts';
import type { Template } from '../syntax/template.ts';

export interface SessionOptions {
  /** Load for validation: errors go to `sink` and do not stop loading, and root parameters need no values. */
  readonly isSurvey: boolean;
  readonly sink: Diagnostics | undefined;
  readonly isType: (name: string) => boolean;
}

/** The state that a root stack and all its nested stacks share while they are loaded. */
export class Session {
  readonly library: Library;
  readonly root: Template;
  readonly environment: Environment;
  /**
   * The error for nesting that is too deep. Once it is set, other branches are not followed to the limit
   * again.
   */
  tooDeep: Failure | undefined;
  readonly #seen = new Set<Template>();
  readonly #reported = new Set<string>();
  #environmentSecrets: readonly Span[] | undefined;

  /** @param found Receives the diagnostics of the environments. */
  constructor(
    inputs: StackInputs,
    readonly options: SessionOptions,
    found: Diagnostics,
  ) {
    if (options.isSurvey) this.#remember(options.sink?.all ?? []);
    this.library = Library.of(inputs.files);
    this.root = this.library.template(inputs.template);
    this.environment = new Environment(inputs, this.library, this.root, found);
    if (options.sink) this.environment.warnOfUnreadDefaults(found);
    // event_sinks is valid in Heat, so validation only warns. Deploying is refused.
    const severity = options.isSurvey ? 'warning' : 'error';
    for (const span of this.environment.eventSinks) {
      found.add({
        severity,
        code: 'unsupported',
        message: 'Hearth cannot send events to event_sinks.',
        span,
      });
    }
  }

  /** As `Library.locate`, but a remote file gives way to the copy that the registry maps it to. */
  locate(name: string, bases: readonly string[], span: Span | undefined): string {
    const url = fileUrl(name, bases[0] ?? '');
    const copy = isRemote(url) ? this.environment.registry.copyOf(url) : undefined;
    return copy
      ? this.library.locate(copy.name, [copy.base], copy.span)
      : this.library.locate(name, bases, span);
  }

  /** Whether to run the warning-only checks on a template: once for each, and only if warnings are collected. */
  shouldLint(template: Template): boolean {
    const isNew = !this.#seen.has(template);
    this.#seen.add(template);
    return isNew && this.options.sink !== undefined;
  }

  isReported(span: Span | undefined): boolean {
    return span !== undefined && this.#reported.has(placeOf(span));
  }

  /** Passes one stack's diagnostics to the sink. Unless `isSurvey` is set, errors are thrown instead. */
  settle(findings: readonly Diagnostic[], template: Template): void {
    const { isSurvey, sink } = this.options;
    const fresh = findings
      .filter(({ span }) => !this.isReported(span))
      .map((each) => this.#concealed(each, template));
    const errors = fresh.filter(isError);
    const errorPlaces = new Set(errors.map(({ span }) => span && placeOf(span)));
    for (const finding of fresh) {
      const isDuplicate = !isError(finding) && finding.span && errorPlaces.has(placeOf(finding.span));
      if (isError(finding) ? isSurvey : !isDuplicate) sink?.add(finding);
    }
    if (isSurvey) this.#remember(errors);
    else if (errors.length > 0) throw new Failure(distinct(errors));
  }

  #concealed(finding: Diagnostic, template: Template): Diagnostic {
    if (finding.concealed) return finding;
    this.#environmentSecrets ??= this.environment.secretSpans;
    return concealNear(this.#environmentSecrets, concealNear(template.secretSpans, finding));
  }

  #remember(findings: readonly Diagnostic[]): void {
    for (const finding of findings) {
      if (isError(finding) && finding.span) this.#reported.add(placeOf(finding.span));
    }
  }
}

function placeOf({ source, start }: Span): string {
  return `${start} ${source.name}`;
}

function distinct(findings: readonly Diagnostic[]): readonly Diagnostic[] {
  const once = new Diagnostics();
  for (const finding of findings) once.add(finding);
  return once.all;
}
