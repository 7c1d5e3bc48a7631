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
import type { Task } from './checking/task.ts';
import { badRequest, mapIn, textIn } from './request.ts';
import type { UserCall } from './route.ts';
import { type Admitted, admit } from './sources/admission.ts';
import { containerFiles } from './sources/container.ts';
import { Fetcher } from './sources/remote.ts';

const TEMPLATE = '(template)';

export const INPUT_KEYS = [
  'template',
  'template_url',
  'parameters',
  'environment',
  'environment_files',
  'files',
  'files_container',
];

/**
 * The template, environments, files and values of a request. The service never reads its own disk for them.
 * @param stored For a PATCH, the stack's stored inputs, which the request's are laid over.
 */
export async function inputsIn(call: UserCall, body: Dict, stored?: StackInputs): Promise<StackInputs> {
  return (await admitRequest(call, body, { stored })).inputs;
}

/** As `inputsIn`, with what checking them found. */
export async function admitRequest(
  call: UserCall,
  body: Dict,
  { stored, report }: { readonly stored?: StackInputs | undefined } & Pick<Task, 'report'>,
): Promise<Admitted> {
  const { fetch, limits } = call.service.config;
  const fetcher = new Fetcher(fetch, limits.bodyBytes);
  const container = textIn(body, 'files_container');
  const files = container ? await containerFiles(call.session.cloud, container, limits.bodyBytes) : new Map();
  for (const [name, content] of mapIn(body, 'files')) files.set(toText(name), asText(content));

  const url = textIn(body, 'template_url');
  const template = body.get('template') ?? (url ? await fetcher.text(url) : null);
  if (template !== null) files.set(TEMPLATE, documentText('template', template));
  else if (!stored) badRequest('The request has no "template".');
  if (Buffer.byteLength(files.get(TEMPLATE) ?? '') > limits.templateBytes)
    fail('over-limit', `The template is larger than ${limits.templateBytes} bytes.`);

  const given = {
    template: template === null && stored ? stored.template : TEMPLATE,
    environments: environmentsIn(body, files, stored),
    files,
    parameters: mapIn(body, 'parameters'),
  };
  const inputs = stored ? layerInputs(stored, given, namesIn(body, 'clear_parameters')) : given;
  return admit(call, fetcher, { inputs, report });
}

/**
 * The names of the request's environments, weakest first. An environment that is in the body is added to
 * `files`.
 */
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

/**
 * Removes from the body's `environment` the parameters that its `parameters` give. Those win over it, though
 * not over environment files.
 */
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
