import { type Dict, EMPTY_DICT, isUnknown, toText, UNKNOWN, type Value } from '../../document/index.ts';
import { holdsUnknown, measure } from '../evaluation/measure.ts';
import {
  argumentMap,
  checkArgumentNames,
  checkMap,
  refuse,
  type TemplateFunction,
  wrongType,
} from './function.ts';
import { toIndex } from './text.ts';

const PARTS = ['scheme', 'username', 'password', 'host', 'port', 'path', 'query', 'fragment'];

/** The schemes that Python writes with "//" even if there is no host. */
const HOST_SCHEMES = new Set(
  'file ftp git git+ssh gopher http https imap mms nfs nntp prospero rsync rtsp rtspu sftp shttp snews svn svn+ssh telnet wais ws wss'.split(
    ' ',
  ),
);

/** The work counted for each escaped character, which takes about as long as building a list's item. */
const ENCODING_COST = 32;

export const makeUrl: TemplateFunction = {
  usage: `{${PARTS.map((part) => `${part}: ...`).join(', ')}}, each optional`,
  check: checkParts,
  apply(args, call) {
    const parts = checkParts(args);
    if (holdsUnknown(parts)) return UNKNOWN;
    call.spend(measure(parts).size * ENCODING_COST);
    const text = (part: string): string => toText(parts.get(part) ?? '');
    const scheme = text('scheme');
    if (scheme.includes(':')) refuse('needs a scheme with no ":" in it');

    const authority =
      login(text('username'), text('password')) + host(text('host')) + prefixed(':', text('port'));
    const path = percentEncode(text('path'), '/');
    const hasAuthority = authority !== '' || (HOST_SCHEMES.has(scheme) && !path.startsWith('//'));
    return [
      scheme && `${scheme}:`,
      hasAuthority ? `//${authority}${path.startsWith('/') ? path : prefixed('/', path)}` : path,
      prefixed('?', query((parts.get('query') ?? EMPTY_DICT) as Dict)),
      prefixed('#', percentEncode(text('fragment'), '/')),
    ].join('');
  },
};

function checkParts(args: Value): Dict {
  const parts = argumentMap(args, []);
  checkArgumentNames(parts, PARTS);
  for (const [part, value] of parts) {
    if (isUnknown(value)) continue;
    if (part === 'query') checkMap(value, 'its query');
    else if (part === 'port') checkPort(toIndex(value) ?? 0);
    else if (typeof value !== 'string') wrongType(`a string as its ${part}`, value);
  }
  return parts;
}

function checkPort(port: number): void {
  if (port < 1 || port > 65535) refuse('needs a port from 1 to 65535');
}

function prefixed(mark: string, text: string): string {
  return text && mark + text;
}

function login(username: string, password: string): string {
  const both = percentEncode(username) + prefixed(':', percentEncode(password));
  return both && `${both}@`;
}

function host(name: string): string {
  const bare = percentEncode(name.replace(/^\[(.*)\]$/s, '$1'), ':');
  return bare.includes(':') ? `[${bare}]` : bare;
}

function query(fields: Dict): string {
  const encode = (value: Value): string => percentEncode(toText(value), '/ ').replaceAll(' ', '+');
  return [...fields].map(([key, value]) => `${encode(key)}=${encode(value)}`).join('&');
}

/** Python's `urllib.parse.quote`, which escapes more characters than `encodeURIComponent` does. */
function percentEncode(text: string, spared: string = ''): string {
  return text.replace(/[^\w.~-]/gu, (char) =>
    spared.includes(char) ? char : Buffer.from(char).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
}
