// reclass marks nothing as secret, so the names of keys and the look of values are all that there is to go by.
import { MASK, type Scalar, toText } from '../../document/index.ts';

const SECRET_WORD = /passw|passphrase|secret|token|credential|keyring|(pass|pwd?|psk|keys?)$/;
/** Phrases that look like such a word, and are none. Words are joined by `_`. */
const PLAIN_PHRASE = /pub(lic)?_?keys?|authorized_keys|monkey|bypass|(proxy|cgi|wsgi)_pass$/g;
const COUNT = /^(max|min|num)_.*(keys|tokens)$/;
/** A name that ends in one of these says something about a secret, as `key_file` and `token:provider` do. */
const DESCRIPTIVE_WORDS = new Set(
  `address algorithm backend bits days desc description dir directory domain driver enabled endpoint engine environment
  expiration expiry file format full group host id interval length lifetime location method mode name owner path policy
  port project provider region repository role server short size store tenant timeout ttl type uri url usage user
  username version`.split(/\s+/),
);

const URL_PASSWORD = /(:\/\/[^\s/:@]*:)[^\s/]+@/g;
const ASSIGNMENT =
  /(?<![\w.-])([\w.-]{0,64}(?:pass|pw|secret|token|key)[\w.-]{0,32})( ?= ?)("[^"]*"|'[^']*'|[^\s&;]+)/gi;
/** As in JSON, YAML and HTTP headers. An unquoted value runs to the end of its line, and a reference is none. */
const PAIR =
  /(?<![\w./-])([\w.-]{0,64}(?:pass|pw|secret|token|key)[\w.-]{0,32})(\\?["'] ?: ?| ?:[ \t]+)(?!["']?\$\{)("(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[^\s"'{[|>,][^\n"']*)/gi;
const OPTION = /(?<![\w-])(--[\w-]{1,64})( +)(?!["']?\$\{)("[^"]*"|'[^']*'|[^\s-]\S*)/g;
const XML_ELEMENT = /(?<=<)([\w.-]{1,64})(>)(?!\$\{)([^<]+)(?=<\/)/g;
const BEARER_TOKEN = /\b(bearer +)[\w.~+/=-]+/gi;
/** These schemes are common words too, so what follows must not look like a word. */
const ENCODED_LOGIN = /\b((?:Basic|Token) )(?![A-Z]?[a-z]+(?![\w+/=]))[\w+/=]{8,}/g;
const WEB_TOKEN = /(?<![\w-])eyJ[\w-]+\.[\w-]+\.[\w-]*/g;
/** A switch or an empty value, with any punctuation after it. */
const NO_VALUE = /^(true|false|yes|no|null|none|~|""|'')\s*([,}\]]|$)/i;
const YAML_KEY = /(?<![\w.-])([\w.-]+)["']?:\s(?!["']?\$\{[^}]*\}["']?\s*([,}]|$))/g;
const FILE_PATH = /^(\/[a-z\d_.-]+){2,}\/?$/;
const PRIVATE_KEY = /PRIVATE KEY( BLOCK)?-----/;
const PUBLIC_KEY = /^(ssh-\w+ |ecdsa-sha2-|-----BEGIN (CERTIFICATE|PUBLIC KEY|PGP PUBLIC KEY))/;

export function isSecretName(name: string): boolean {
  if (isDescriptive(name)) return false;
  const words = wordsOf(name).join('_').replace(PLAIN_PHRASE, '').split('_');
  return words.at(-1) === 'private' || words.some((word) => SECRET_WORD.test(word));
}

export function isDescriptive(name: string): boolean {
  const words = wordsOf(name);
  const phrase = words.join('_');
  // Vault's secret id is a password.
  if (phrase.endsWith('secret_id')) return false;
  return DESCRIPTIVE_WORDS.has(words.at(-1) ?? '') || COUNT.test(phrase);
}

/** Whether the value at these keys is a secret, by its own name or by that of a map above it. */
export function isSecretPath(keys: readonly string[]): boolean {
  const names = keys.filter((key) => !/^\d+$/.test(key));
  const own = names.pop() ?? '';
  if (isSecretName(own)) return true;
  return names.some((above) => {
    const noun = wordsOf(above).at(-1) ?? '';
    if (!SECRET_WORD.test(noun) || !isSecretName(above)) return false;
    // The members of these are named after accounts, which may be called anything.
    return noun === 'passwords' || noun === 'secrets' || !isDescriptive(own);
  });
}

/** Whether a text is no secret under any key: a public key, a certificate or a file's path. */
export function isEvidentlyPlain(text: string): boolean {
  return FILE_PATH.test(text) || (PUBLIC_KEY.test(text) && !PRIVATE_KEY.test(text));
}

/** Masks what is plainly a secret under any key: a private key, a URL's password, a bearer token, `DB_PASSWORD=...`. */
export function withoutEvidentSecrets(text: string): string {
  if (PRIVATE_KEY.test(text)) return MASK;
  return text
    .replace(URL_PASSWORD, `$1${MASK}@`)
    .replace(BEARER_TOKEN, `$1${MASK}`)
    .replace(ENCODED_LOGIN, `$1${MASK}`)
    .replace(WEB_TOKEN, MASK)
    .replace(ASSIGNMENT, (whole, name, sign) => (isSecretName(name) ? name + sign + MASK : whole))
    .replace(PAIR, maskNamedValue)
    .replace(OPTION, maskNamedValue)
    .replace(XML_ELEMENT, maskNamedValue);
}

function maskNamedValue(whole: string, name: string, separator: string, value: string): string {
  const quote = /^["']/.exec(value)?.[0] ?? '';
  const isPlain = NO_VALUE.test(value) || isEvidentlyPlain(quote ? value.slice(1, -1) : value);
  return isSecretName(name) && !isPlain ? name + separator + quote + MASK + quote : whole;
}

/** In `{name: DB_PASSWORD, value: ...}`, as containers have it, the value goes by the `name` beside it. */
export function nameOf(key: Scalar, label: unknown): string {
  return key === 'value' && typeof label === 'string' && isSecretName(label) ? label : toText(key);
}

/** Whether a line of a model's file may spell out a secret. A lone reference to one does not. */
export function lineHoldsSecret(line: string): boolean {
  const names = [...line.matchAll(YAML_KEY)].map(([, name = '']) => name);
  return names.some(isSecretName) || withoutEvidentSecrets(line) !== line;
}

/** `apiKey`, `API_KEY` and `api-key2` are all "api" and "key". */
function wordsOf(name: string): string[] {
  return (
    name
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z]+/g) ?? []
  );
}
