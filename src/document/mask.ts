/** What is shown in place of a secret. */
export const MASK = '******';

/** Hides whatever could be the password of a URL or a connection string, however badly the rest is spelt. */
export function withoutUrlPasswords(text: string): string {
  return text.replace(/\S+/g, withoutLoginPassword).replace(/(?<=\bpassword=)[^\s&]+/gi, MASK);
}

/** A password may hold an unescaped `@`, so it runs to the last one. */
function withoutLoginPassword(word: string): string {
  const end = word.lastIndexOf('@');
  const schemeEnd = word.slice(0, end).indexOf('://');
  const colon = word.indexOf(':', schemeEnd + 1);
  return colon === -1 || colon > end ? word : word.slice(0, colon + 1) + MASK + word.slice(end);
}
