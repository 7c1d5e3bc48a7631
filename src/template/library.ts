import { Diagnostics, fail, Source, type Span } from '../document/index.ts';
import { fileUrl, isRemote, refuseRemote } from './file-names.ts';
import type { ParameterDeclaration, StackInputs } from './model.ts';
import { compileTemplate, mayBeTemplate, type Template } from './syntax/template.ts';

type Files = StackInputs['files'];

const libraries = new WeakMap<Files, Library>();
const compiled = new WeakMap<Source, Template>();

/** The files of one stack. Each template is compiled once, however many stacks are made of it. */
export class Library {
  readonly #sources = new Map<string, Source>();
  readonly #inline = new Map<string, Template>();
  #declarations: Map<string, ParameterDeclaration[]> | undefined;

  static of(files: Files): Library {
    const library = libraries.get(files) ?? new Library(files);
    libraries.set(files, library);
    return library;
  }

  private constructor(private readonly files: Files) {}

  /**
   * Finds the key of the file called `name`: the name itself, as the API passes files, or its URL.
   * @param bases The files that the name may be relative to, the likeliest first.
   */
  locate(name: string, bases: readonly string[], span: Span | undefined): string {
    if (this.files.has(name)) return name;
    for (const base of bases) {
      const url = fileUrl(name, base);
      if (url !== undefined && this.files.has(url)) return url;
    }
    const likeliest = fileUrl(name, bases[0] ?? '');
    if (isRemote(likeliest)) refuseRemote(likeliest, span);
    return fail('missing-file', `There is no file "${name}" among the stack's files.`, {
      span,
      hint: 'Only a name that is written out in full is gathered with the template.',
    });
  }

  text(key: string): string {
    return this.files.get(key) ?? fail('missing-file', `There is no file "${key}" among the stack's files.`);
  }

  /** Takes the `Source` that a file was read as, which an earlier library may have compiled already. */
  keep(source: Source): void {
    this.#sources.set(source.name, source);
  }

  template(key: string): Template {
    const source = this.#sources.get(key) ?? new Source(key, this.text(key));
    this.keep(source);
    const template = compiled.get(source) ?? compileTemplate(source);
    compiled.set(source, template);
    return template;
  }

  /**
   * Compiles a template given as text. If the text is that of a known file, the template keeps that file's
   * name.
   */
  templateFromText(text: string): Template {
    let template = this.#inline.get(text);
    if (!template) {
      const [key] = [...this.files].find(([, content]) => content === text) ?? [];
      template =
        key === undefined ? compileTemplate(new Source('(inline template)', text)) : this.template(key);
      this.#inline.set(text, template);
    }
    return template;
  }

  /** Every declaration of a parameter called `name`, in any template among the files. */
  declarationsOf(name: string): readonly ParameterDeclaration[] {
    this.#declarations ??= this.#allDeclarations();
    return this.#declarations.get(name) ?? [];
  }

  get declaredNames(): Iterable<string> {
    this.#declarations ??= this.#allDeclarations();
    return this.#declarations.keys();
  }

  #allDeclarations(): Map<string, ParameterDeclaration[]> {
    const declarations = new Map<string, ParameterDeclaration[]>();
    // Errors are ignored here. A bad template is reported when a stack is made from it.
    const ignored = new Diagnostics();
    for (const [key, text] of this.files) {
      const template = mayBeTemplate(text) ? ignored.attempt(() => this.template(key)) : undefined;
      for (const [name, declaration] of template?.parameters ?? []) {
        const sameName = declarations.get(name) ?? [];
        sameName.push(declaration);
        declarations.set(name, sameName);
      }
    }
    return declarations;
  }
}
