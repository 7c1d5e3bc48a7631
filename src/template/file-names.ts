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

export function refuseRemote(url: string, span: Span | undefined): never {
  const { origin, pathname } = new URL(url);
  return fail('remote-file', `Hearth does not fetch remote files, such as ${origin}${pathname}.`, {
    span,
    hint: 'Download it, and name your copy.',
    facts: { url },
  });
}
