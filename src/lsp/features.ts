import * as lsp from 'vscode-languageserver';
import { Failure } from '../document/index.ts';
import type { Publisher } from './findings/publisher.ts';
import { quickFix } from './findings/quick-fixes.ts';
import { HeatLanguage } from './heat/language.ts';
import type { Completion, Language, Subject } from './language.ts';
import { ModelLanguage } from './model/language.ts';
import { outlineOf } from './text/outline.ts';
import { textAt } from './text/places.ts';
import { type Edit, offsetAt, rangeOf } from './text/ranges.ts';
import { pathOf } from './workspace/files.ts';
import type { Document, Workspace } from './workspace/workspace.ts';

/** A file that has no more than this yet may become a template. */
const FIRST_WORD = /^\s*\w*\s*$/;

/** Answers the editor's requests, in the protocol's shapes. */
export class Features {
  constructor(
    private readonly workspace: Workspace,
    private readonly publisher: Publisher,
    private readonly warn: (message: string) => void,
  ) {}

  complete({ textDocument, position }: lsp.TextDocumentPositionParams): lsp.CompletionItem[] {
    const file = this.#open(textDocument);
    return file?.language.complete(offsetAt(file.source, position)).map(completionItem) ?? [];
  }

  hover(params: lsp.HoverParams): lsp.Hover | null {
    const subject = this.#subject(params);
    const value = subject?.describe();
    return subject && value ? { contents: markdown(value), range: rangeOf(subject.span) } : null;
  }

  definition(params: lsp.DefinitionParams): lsp.Location[] {
    return (this.#subject(params)?.definitions() ?? []).map((span) => this.workspace.files.locationOf(span));
  }

  references(params: lsp.ReferenceParams): lsp.Location[] {
    return (this.#subject(params)?.occurrences() ?? [])
      .filter(({ isDeclaration }) => params.context.includeDeclaration || !isDeclaration)
      .map(({ span }) => this.workspace.files.locationOf(span));
  }

  outline({ textDocument }: lsp.DocumentSymbolParams): lsp.DocumentSymbol[] {
    const file = this.#open(textDocument);
    return file ? outlineOf(file.root, file.language.outlineDepth) : [];
  }

  quickFixes({ textDocument, range }: lsp.CodeActionParams): lsp.CodeAction[] {
    const path = pathOf(textDocument.uri);
    return this.publisher.findingsIn(path).flatMap((finding) => {
      const { start, end } = rangeOf(finding.span);
      if (end.line < range.start.line || start.line > range.end.line) return [];
      const edit = quickFix(finding, this.workspace.document(path)?.root);
      if (!edit) return [];
      return {
        title: `Change "${textAt(edit.span)}" to "${edit.text}"`,
        kind: lsp.CodeActionKind.QuickFix,
        isPreferred: true,
        diagnostics: [this.publisher.toProtocol(finding)],
        edit: this.#workspaceEdit([edit]),
      };
    });
  }

  prepareRename(params: lsp.PrepareRenameParams): lsp.Range | null {
    const subject = this.#subject(params);
    return subject?.rename ? rangeOf(subject.span) : null;
  }

  async rename(params: lsp.RenameParams): Promise<lsp.WorkspaceEdit | lsp.ResponseError | null> {
    try {
      const renaming = await this.#subject(params)?.rename?.(params.newName);
      if (renaming?.warning) this.warn(renaming.warning);
      return renaming ? this.#workspaceEdit(renaming.edits) : null;
    } catch (error) {
      if (error instanceof Failure)
        return new lsp.ResponseError(lsp.LSPErrorCodes.RequestFailed, error.message);
      throw error;
    }
  }

  #subject({ textDocument, position }: lsp.TextDocumentPositionParams): Subject | undefined {
    const file = this.#open(textDocument);
    return file?.language.subjectAt(offsetAt(file.source, position));
  }

  /** Gives nothing for a file that is not Hearth's business. */
  #open({ uri }: lsp.TextDocumentIdentifier): (Document & { language: Language }) | undefined {
    const { workspace } = this;
    const path = pathOf(uri);
    const document = workspace.files.open.has(path) ? workspace.document(path) : undefined;
    if (!document) return undefined;
    const model = workspace.modelOf(path);
    const inventory = model?.inventory;
    if (inventory) {
      const { files } = workspace;
      return {
        ...document,
        language: new ModelLanguage(inventory, files, files.read(path), model.heirOf(path)),
      };
    }
    const isHeat = workspace.kindOf(path) || FIRST_WORD.test(document.source.text);
    return isHeat ? { ...document, language: new HeatLanguage(workspace, document) } : undefined;
  }

  #workspaceEdit(edits: readonly Edit[]): lsp.WorkspaceEdit {
    const changes: Record<string, lsp.TextEdit[]> = {};
    for (const { span, text } of edits) {
      const { uri, range } = this.workspace.files.locationOf(span);
      changes[uri] ??= [];
      changes[uri].push({ range, newText: text });
    }
    return { changes };
  }
}

function completionItem({ label, kind, edit, detail, doc, isDeprecated }: Completion): lsp.CompletionItem {
  return {
    label,
    kind,
    textEdit: { range: rangeOf(edit.span), newText: edit.text },
    ...(detail && { detail }),
    ...(doc && { documentation: markdown(doc) }),
    ...(isDeprecated && { tags: [lsp.CompletionItemTag.Deprecated] }),
  };
}

function markdown(value: string): lsp.MarkupContent {
  return { kind: lsp.MarkupKind.Markdown, value };
}
