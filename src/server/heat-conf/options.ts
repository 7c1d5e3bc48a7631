import { fail, type Source } from '../../document/index.ts';

const SECTION = /^\[(.+)\]\s*$/;
const ASSIGNMENT = /^([^=:\s]+)\s*[=:](.*)$/;
const REFERENCE = /\$(?:\$|(\w+)|\{([\w.]+)\})/g;

/** The options of a file in oslo.config's format, by `section.name`. It remembers which have been read. */
export class HeatOptions {
  readonly #values = new Map<string, string>();
  readonly #read = new Set<string>();

  constructor(source: Source) {
    let section = 'DEFAULT';
    let last: string | undefined;
    for (const { 0: line, index: start } of source.text.matchAll(/^.+$/gm)) {
      const text = line.trim();
      if (text === '' || /^[#;]/.test(text)) continue;
      if (last && /^\s/.test(line)) {
        this.#values.set(last, `${this.#values.get(last)}\n${text}`);
        continue;
      }
      const [, heading] = SECTION.exec(text) ?? [];
      const [, name, value = ''] = (!heading && ASSIGNMENT.exec(text)) || [];
      if (!heading && !name) {
        const span = { source, start, end: start + line.length };
        fail('bad-config', 'This line is neither a [section] nor "name = value".', { span, concealed: true });
      }
      if (heading) section = heading === 'DEFAULT' ? heading : heading.toLowerCase();
      last = name && `${section}.${name}`;
      if (last) this.#values.set(last, value.trim().replace(/^(['"])(.*)\1$/, '$2'));
    }
  }

  /** The first of these options that has a value. The others count as read if they agree with it. */
  text(...names: string[]): string | undefined {
    const found = names.map((name) => this.peek(name)).find(Boolean);
    for (const name of names) if (this.peek(name) === found) this.#read.add(name);
    return found;
  }

  /** `undefined`, with the option left unread, unless it is a number above zero. Heat takes -1 for "no limit". */
  count(name: string): number | undefined {
    return /^[1-9]\d*$/.test(this.peek(name) ?? '') ? Number(this.text(name)) : undefined;
  }

  flag(name: string): boolean | undefined {
    const text = this.text(name);
    return text === undefined ? undefined : /^(true|1|yes|on)$/i.test(text);
  }

  list(name: string): string[] | undefined {
    return this.text(name)?.split(/\s*,\s*/);
  }

  /** A value, with `$name` and `$$` replaced, without counting it as read. */
  peek(name: string): string | undefined {
    const section = name.slice(0, name.lastIndexOf('.'));
    const replace = (whole: string, bare?: string, braced?: string): string => {
      const other = bare ?? braced;
      if (other === undefined) return '$';
      const places = [other, `${section}.${other}`, `DEFAULT.${other}`];
      return places.map((place) => this.#values.get(place)).find((value) => value !== undefined) ?? whole;
    };
    return this.#values.get(name)?.replace(REFERENCE, replace) || undefined;
  }

  unread(): string[] {
    return [...this.#values.keys()].filter((name) => !this.#read.has(name));
  }
}
