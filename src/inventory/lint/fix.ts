import { readFileSync, realpathSync } from 'node:fs';
import {
  type Diagnostic,
  Diagnostics,
  dict,
  displayName,
  fail,
  identical,
  listed,
  readSource,
  type Span,
  toYaml,
} from '../../document/index.ts';
import { groupBy } from '../../graph/index.ts';
import { compareNodes } from '../diff/changes.ts';
import { withoutMentions } from '../edit/mentions.ts';
import { rewrite } from '../edit/rewrite.ts';
import { GENERATED_FOLDER } from '../generate/master.ts';
import { hasFailed, type Inventory } from '../inventory.ts';
import { isWithin, type ModelFile, type Storage } from '../model/storage.ts';
import { Survey } from '../survey.ts';
import { fitsOffer, isClusterClass, offeredClassesIn } from './classes.ts';
import { holdsPartOfTheNodes } from './lint.ts';
import { type RedundantMention, Repeats } from './repeats.ts';

export interface Fix {
  readonly removed: readonly {
    readonly className: string;
    readonly span: Span;
    readonly effect: string | undefined;
  }[];
  /** How many nodes were rendered before and after, and found equal. */
  readonly nodes: number;
  /** The nodes whose `classes` are printed in another order. The order of merging never changes. */
  readonly relisted: readonly string[];
  /** The files that were left as they are, and why. */
  readonly warnings: readonly Diagnostic[];
}

interface FileEdit {
  readonly file: ModelFile & { readonly text: string };
  readonly mentions: readonly RedundantMention[];
}

/**
 * Removes the mentions of classes that count on no node. Nothing is written until every node is shown to be the same.
 * @param isSilenced Whether the user has chosen to keep what a warning is about.
 */
export async function removeRedundantMentions(
  given: Inventory,
  isSilenced: (warning: Diagnostic) => boolean,
): Promise<Fix> {
  const before = new Survey(given);
  if (!before.isWhollyTraced || holdsPartOfTheNodes(given) || given.settings.isLenient) {
    fail('cannot-fix', 'The classes of some nodes are not known, so no fix can be shown to be safe.', {
      hint: 'Check the whole model, and first repair the errors that "hearth inventory lint" reports.',
    });
  }
  const found = new Diagnostics();
  const edits = plannedEdits(before, isSilenced, found);
  const filesOf = (kind: ModelFile['kind']): ModelFile[] =>
    edits.map(({ file }) => file).filter((file) => file.kind === kind);
  const relisted = proveEqual(
    before,
    new Survey(given.with({ nodes: filesOf('node'), classes: filesOf('class') })),
  );

  for (const edit of edits) await write(edit);
  const removed = edits.flatMap(({ mentions }) =>
    mentions.map(({ mention: { name, span }, effect }) => ({ className: name, span, effect })),
  );
  return { removed, nodes: before.outcomes.size, relisted, warnings: found.all };
}

function plannedEdits(
  survey: Survey,
  isSilenced: (warning: Diagnostic) => boolean,
  found: Diagnostics,
): FileEdit[] {
  const { model } = survey.inventory;
  const files = [...model.storage.classes.values(), ...model.storage.nodes.values()];
  const bySource = new Map(
    files.map((file) => [new Diagnostics().attempt(() => model.read(file).span.source), file]),
  );
  // Where there are clusters, the other classes are a library, and must stay whole for the clusters of others.
  const hasClusters = [...model.storage.classes.keys()].some(isClusterClass);
  const isOwn = (file: ModelFile): boolean =>
    file.kind === 'node'
      ? !file.folders.includes(GENERATED_FOLDER)
      : !hasClusters || isClusterClass(file.name);

  const redundant = new Repeats(withOfferedNodes(survey))
    .redundantMentions()
    .filter(({ mention: { span }, code }) => !isSilenced({ severity: 'warning', code, message: '', span }));
  return groupBy(redundant, ({ mention }) => mention.span.source).flatMap((mentions) => {
    const { span } = mentions[0].mention;
    const file = bySource.get(span.source);
    if (!file || !isOwn(file) || isLinkedIn(file, model.storage)) return [];
    const text = withoutMentions(
      span.source,
      mentions.map(({ mention }) => mention.span),
    );
    if (text !== undefined)
      return {
        file: { ...file, text },
        mentions: mentions.sort((left, right) => left.mention.span.start - right.mention.span.start),
      };
    const message = 'This entry cannot be removed without changing something else.';
    found.warn('cannot-edit', message, { span, hint: 'Edit the file by hand.' });
    return [];
  });
}

/** A file that a link brings in from elsewhere belongs to another project, such as a fetched component. */
function isLinkedIn({ kind, path }: ModelFile, { nodesFolder, classesFolder }: Storage): boolean {
  return !isWithin(realpathSync(path), realpathSync(kind === 'node' ? nodesFolder : classesFolder));
}

/** A machine that registers later may get just one of the classes on offer, which must then bring all that it needs. */
function withOfferedNodes(survey: Survey): Survey {
  const { inventory } = survey;
  const offers = offeredClassesIn(survey);
  const offered = [...inventory.model.storage.classes.keys()].filter((name) =>
    offers.some((offer) => fitsOffer(name, offer)),
  );
  if (offered.length === 0) return survey;
  const nodes = offered.map((className): ModelFile => {
    const name = `a new node of ${className}`;
    return {
      kind: 'node',
      name,
      path: name,
      folders: [],
      stem: name,
      text: toYaml(dict({ classes: [className] })),
    };
  });
  return new Survey(inventory.with({ nodes }), { skipsGenerating: true });
}

/** @returns The nodes whose classes are only printed in another order. */
function proveEqual(before: Survey, after: Survey): string[] {
  const { delimiter } = before.inventory.settings;
  const orderOf = ({ inventory }: Survey, name: string): string[] | undefined =>
    new Diagnostics().attempt(() => inventory.lineage(name).order.map((each) => each.name));
  const relisted: string[] = [];
  const isEqual = (name: string): boolean => {
    const [old, now] = [before.outcomes.get(name), after.outcomes.get(name)];
    if (!old || !now || !identical(orderOf(before, name) ?? null, orderOf(after, name) ?? [null]))
      return false;
    if (hasFailed(old) || hasFailed(now)) return hasFailed(old) && hasFailed(now);
    if (!identical(old.classes, now.classes)) relisted.push(name);
    return (
      identical(old.applications, now.applications) &&
      compareNodes(old, now, { delimiter, isByElement: false }).length === 0
    );
  };
  const changed = [...new Set([...before.outcomes.keys(), ...after.outcomes.keys()])].filter(
    (name) => !isEqual(name),
  );
  if (changed.length > 0)
    fail('cannot-fix', `The fix would change ${listed(changed)}, so nothing was written.`);
  return relisted;
}

async function write({ file: { path, text }, mentions }: FileEdit): Promise<void> {
  await rewrite(path, () => {
    if (readSource(path).text !== mentions[0]?.mention.span.source.text)
      fail('cannot-fix', `${displayName(path)} was edited while the fix was being checked.`, {
        hint: 'Run it again.',
      });
    return (readFileSync(path, 'utf8').startsWith('\ufeff') ? '\ufeff' : '') + text;
  });
}
