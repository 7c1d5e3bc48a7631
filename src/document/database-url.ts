import { fail } from './diagnostic.ts';

/** The hint for a bad URL. Messages never quote such a URL, since its password could be anywhere in it. */
export const URL_HINT =
  'Write it as postgresql://user:password@host/database. In a password, write @ / ? # as %40 %2F %3F %23.';

/** Patterns that suggest a database URL, and are unlikely in a folder's name. */
const SIGNS_OF_A_URL = [
  /:\/\//,
  /^[\s"']*(jdbc:)?postgres(ql)?(\+\w+)?([:;]|\/\/)/i,
  /^[a-z][\w+.-]+:(\d{4,5})?\//i, // scheme:/ or host:port/
  /^[^./][^/]*@/, // user@host
  /^[^./].*:.*@/, // user:password@host
  /^[^./].*\bpassword=|^(host|dbname|user|password)=/i,
];

/** Whether `text` was probably meant to name a database, however badly it is spelt. */
export function resemblesUrl(text: string): boolean {
  return SIGNS_OF_A_URL.some((sign) => sign.test(text));
}

/** What is wrong with `url` as a database URL, worded to end a sentence about it. */
export function urlProblem(url: string): string | undefined {
  const parts = /^postgres(?:ql)?:\/\/[^/?#]*\/?(?<database>[^?#]*)(?<rest>.*)$/s.exec(url)?.groups;
  if (!parts) return 'must begin with postgresql://';
  const { database = '', rest = '' } = parts;
  // An unescaped character in a password ends it early, and its remainder is read as the host or the database.
  const hasStrayPart =
    /[:@=]/.test(database) || rest.includes('#') || (database === '' && rest.includes('@'));
  return hasStrayPart ? 'has a character out of place' : undefined;
}

export function requireDatabaseUrl(url: string, hint: string = URL_HINT): void {
  const problem = urlProblem(url);
  if (problem) fail('bad-database-url', `The database's URL ${problem}.`, { hint });
}
