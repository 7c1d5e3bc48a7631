import { fromPlain, listed, Opaque, printable, toFlowYaml, toYaml } from '../document/index.ts';
import type { Fields } from '../resources/index.ts';

const VERSION = '2018-08-31';
const STYLE = { unicode: true, width: Number.POSITIVE_INFINITY };

/** A function's call, which is written on one line. */
export class Call extends Opaque {
  readonly text: string;

  constructor(name: string, argument: unknown) {
    super();
    this.text = toFlowYaml(fromPlain({ [name]: argument }), STYLE);
  }

  override yaml(): string {
    return this.text;
  }
}

/** A parameter or a resource. */
export interface TemplateEntry {
  readonly name: string;
  readonly body: Fields;
  readonly omissions?: readonly string[];
}

export interface TemplateParts {
  readonly parameters: readonly TemplateEntry[];
  readonly resources: readonly TemplateEntry[];
}

export function yamlOf(data: unknown): string {
  return toYaml(fromPlain(data), STYLE);
}

export function templateText(description: string, { parameters, resources }: TemplateParts): string {
  const sections = Object.entries({ parameters, resources })
    .filter(([, entries]) => entries.length > 0)
    .map(([section, entries]) => `${section}:\n${entries.map(entryText).join('\n')}`);
  return [`heat_template_version: ${VERSION}\n`, yamlOf({ description }), ...sections].join('\n');
}

function entryText({ name, body, omissions = [] }: TemplateEntry): string {
  const comment =
    omissions.length > 0 ? `  # Not captured: ${printable(listed(omissions, omissions.length))}.\n` : '';
  // The entry is written under a key, which is then cut off, so that text of several lines is indented with it.
  return comment + yamlOf({ _: { [name]: body } }).slice('_:\n'.length);
}
