import { fail, type Span } from '../document/index.ts';

/** Whether a type's name is a template file's. Heat decides that by these endings alone. */
export function isTemplateName(type: string): boolean {
  return type.endsWith('.yaml') || type.endsWith('.template');
}

/** The URL of the file that is called `name` in the file `base`. `undefined` if neither is a URL. */
export function fileUrl(name: string, base: string): string | undefined {
  const known = URL.canParse(base) ? base : undefined;
  return URL.canParse(name, known) ? new URL(name, known).href : undefined;
}

export function isRemote(url: string | undefined): url is string {
  return url !== undefined && /^(?:https?|ftp):/.test(url);
}

/** A URL for a message, without the password or the query, which may hold a token. */
export function shownUrl(url: string): string {
  const { protocol, host, pathname } = new URL(url);
  return `${protocol}//${host}${pathname}`;
}

export function refuseRemote(url: string, span: Span | undefined): never {
  const { protocol, host } = new URL(url);
  return fail('remote-file', `${shownUrl(url)} is a remote file, and fetching it is not allowed.`, {
    span,
    hint: 'Map the URL to your own copy in resource_registry.',
    remedy: protocol === 'ftp:' ? undefined : { action: 'allow-host', host },
    facts: { url },
  });
}
