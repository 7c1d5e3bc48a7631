import { fromPlain, isDict, isList, toJson, toText, type Value, xmlText } from '../../document/index.ts';
import type { ApiError } from '../errors.ts';
import type { Call, Reply } from '../route.ts';

/** The elements whose content clients parse as JSON, even inside an XML reply. */
const JSON_ELEMENTS = ['TemplateBody', 'Metadata'];

const XML_NAME = /^[a-z_][\w.-]*$/i;

/** The CFN error code for each error type of Heat's own API. */
const CLIENT_ERRORS: Readonly<Record<string, string>> = {
  ActionInProgress: 'InvalidAction',
  IncompleteSignature: 'IncompleteSignature',
  InvalidAction: 'InvalidAction',
  InvalidParameterCombination: 'InvalidParameterCombination',
  MissingParameter: 'MissingParameter',
  RequestLimitExceeded: 'RequestLimitExceeded',
  StackExists: 'AlreadyExists',
};

/** A request's arguments, from its query and, for a POST, its form. */
export function argumentsOf({
  method,
  query,
  text,
}: Pick<Call, 'method' | 'query' | 'text'>): URLSearchParams {
  return new URLSearchParams([...query, ...new URLSearchParams(method === 'POST' ? text : '')]);
}

export function actionReply(call: Parameters<typeof argumentsOf>[0], action: string, result: unknown): Reply {
  return inFormat(call, { [`${action}Response`]: { [`${action}Result`]: result } });
}

export function cfnErrorReply(error: ApiError, call: Parameters<typeof argumentsOf>[0]): Reply {
  const [status, Code] = cfnKindOf(error);
  const Type = status < 500 ? 'Sender' : 'Server';
  return { status, ...inFormat(call, { ErrorResponse: { Error: { Type, Code, Message: error.message } } }) };
}

function cfnKindOf({ status, type }: ApiError): [status: number, code: string] {
  if (status >= 500) return [status, status === 503 ? 'ServiceUnavailable' : 'InternalFailure'];
  if (status === 401 || status === 403) return [403, 'AccessDenied'];
  if (type === 'HTTPNotFound' || status === 405) return [status, 'InvalidAction'];
  return [400, CLIENT_ERRORS[type] ?? 'InvalidParameterValue'];
}

function inFormat(call: Parameters<typeof argumentsOf>[0], body: object): Reply {
  if (argumentsOf(call).get('ContentType') === 'JSON') return { body };
  // Guests' agents look for elements with no namespace.
  return { headers: { 'content-type': 'application/xml; charset=UTF-8' }, text: toXml(fromPlain(body)) };
}

function toXml(value: Value): string {
  if (isList(value)) return value.map((item) => element('member', item)).join('');
  if (!isDict(value)) return xmlText(toText(value));
  // The keys of an output's value are the user's, and not every key can name an element.
  if (![...value.keys()].every((key) => XML_NAME.test(toText(key)))) return xmlText(toJson(value));
  return [...value].map(([key, item]) => element(toText(key), item)).join('');
}

function element(name: string, value: Value): string {
  return `<${name}>${JSON_ELEMENTS.includes(name) ? xmlText(toJson(value)) : toXml(value)}</${name}>`;
}
