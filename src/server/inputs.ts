import {
  type Dict,
  EMPTY_DICT,
  fail,
  isDict,
  isList,
  toJson,
  toText,
  toYaml,
  type Value,
} from '../document/index.ts';
import { layerInputs, type StackInputs } from '../template/index.ts';
import { badRequest, mapIn } from './request.ts';
import type { Call } from './route.ts';

const TEMPLATE = '(template)';

/**
 * The template, environment, files and values of a request. They come from the body alone: the service reads
 * neither its own disk nor a URL that a client names.
 * @param stored What they are laid over, for a PATCH.
 */
export function inputsIn({ service }: Call, body: Dict, stored?: StackInputs): StackInputs {
  for (const key of ['files_container', ...(body.get('template') ? [] : ['template_url'])]) {
    if (body.get(key))
      fail('not-enabled', `The service fetches nothing, so "${key}" cannot be used. Send the text itself.`);
  }
  const files = new Map([...mapIn(body, 'files')].map(([name, content]) => [toText(name), asText(content)]));
  const template = body.get('template') ?? null;
  if (template !== null) files.set(TEMPLATE, documentText('template', template));
  else if (!stored) badRequest('The request has no "template".');
  const { templateBytes } = service.config.limits;
  if (Buffer.byteLength(files.get(TEMPLATE) ?? '') > templateBytes)
    fail('over-limit', `The template is larger than ${templateBytes} bytes.`);

  const environments = environmentsIn(body, files, stored);
  const given = { template: template === null && stored ? stored.template : TEMPLATE, environments, files };
  const parameters = mapIn(body, 'parameters');
  if (!stored) return { ...given, parameters };
  return layerInputs(stored, { ...given, parameters }, namesIn(body, 'clear_parameters'));
}

/** Their names, weakest first. One that came in the body is added to `files`. */
function environmentsIn(body: Dict, files: Map<string, string>, stored: StackInputs | undefined): string[] {
  const named = namesIn(body, 'environment_files');
  const missing = named.find((name) => !files.has(name) && !stored?.files.has(name));
  if (missing !== undefined) badRequest(`The environment file "${missing}" is not among the "files".`);
  const inline = body.get('environment') || EMPTY_DICT;
  if (named.length > 0 || (isDict(inline) && inline.size === 0)) return named;

  let number = 1;
  while (stored?.files.has(`(environment ${number})`)) number++;
  const name = `(environment ${number})`;
  // Clients read environment files for themselves and send JSON, which YAML 1.1 would read a little differently.
  files.set(
    name,
    isDict(inline)
      ? toYaml(withoutGiven(inline, mapIn(body, 'parameters')))
      : documentText('environment', inline),
  );
  return [name];
}

/** The request's `parameters` win over those of its `environment`, though not over those of its files. */
function withoutGiven(environment: Dict, given: Dict): Dict {
  const own = environment.get('parameters');
  if (!isDict(own)) return environment;
  return new Map(environment).set('parameters', new Map([...own].filter(([name]) => !given.has(name))));
}

function documentText(key: string, document: Value): string {
  return typeof document === 'string' || isDict(document)
    ? asText(document)
    : badRequest(`"${key}" must be a map or a text.`);
}

function asText(content: Value): string {
  return typeof content === 'string' ? content : toJson(content, { indent: 1, unicode: true });
}

function namesIn(body: Dict, key: string): string[] {
  const names = body.get(key) ?? [];
  return isList(names) ? names.map(toText) : badRequest(`"${key}" must be a list.`);
}
