import { basename } from 'node:path';
import {
  Diagnostics,
  isDict,
  isList,
  type Source,
  toJson,
  toYaml,
  type Value,
} from '../../document/index.ts';
import {
  type Explanation,
  explainKey,
  type Inventory,
  keysUnder,
  NodeSecrets,
  SAMPLE_NODE,
  type Setting,
  withSampleNode,
  withTexts,
} from '../../inventory/index.ts';
import { code, paragraphs, plain, yamlBlock } from '../text/markdown.ts';
import { withoutFaultyLines } from '../text/repair.ts';

const MAX_VALUE_LINES = 20;
const MAX_SETTINGS = 10;

/** A node that has one file, on which that file's keys are looked up. */
export class NodeView {
  private constructor(
    private readonly inventory: Inventory,
    private readonly node: string,
  ) {}

  /**
   * The lines of the file that keep the node from being traced are left out.
   * @param heir Without one that can be traced, a class is looked at on its own.
   */
  static of(model: Inventory, source: Source, heir: string | undefined): NodeView | undefined {
    const on = (inventory: Inventory, node: string): NodeView | undefined =>
      withoutFaultyLines(source, ({ name, text }) => {
        const repaired = withTexts(inventory, new Map([[name, text]]));
        repaired.lineage(node);
        return new NodeView(repaired, node);
      });
    return (
      (heir === undefined ? undefined : on(model, heir)) ??
      on(withSampleNode(model, source.name), SAMPLE_NODE)
    );
  }

  keysUnder(keys: readonly string[]): string[] {
    return new Diagnostics().attempt(() => keysUnder(this.inventory, this.node, keys)) ?? [];
  }

  /** The settings that make the key's value, the last to merge first. */
  winners(keys: readonly string[]): Setting[] {
    return (this.#explain(keys)?.settings ?? [])
      .filter(({ outcome, owner }) => owner && outcome !== 'beaten')
      .reverse();
  }

  /** A key's value and where it comes from, in Markdown. */
  describe(keys: readonly string[]): string | undefined {
    const explanation = this.#explain(keys);
    if (!explanation) return undefined;
    const { key, value, settings } = explanation;
    const masked =
      value === undefined ? undefined : new NodeSecrets(this.inventory, this.node).mask(keys, value);
    const origins = settings.toReversed().map(({ outcome, owner, span }) => {
      const place = `${basename(span.source.name)}:${span.source.position(span.start).line}`;
      return `- ${outcome}: ${owner ? `${code(owner)}, ${plain(place)}` : 'an automatic parameter'}`;
    });
    return paragraphs(
      `${code(key)} ${this.node === SAMPLE_NODE ? 'in this class and those that it inherits' : `on ${code(this.node)}`}`,
      masked === undefined ? 'It has no value.' : yamlBlock(shortened(linesOf(masked), MAX_VALUE_LINES)),
      shortened(origins, MAX_SETTINGS),
    );
  }

  #explain(keys: readonly string[]): Explanation | undefined {
    const { inventory, node } = this;
    return new Diagnostics().attempt(() => explainKey(inventory, node, keys))?.explanation;
  }
}

function linesOf(value: Value): string[] {
  const text =
    isDict(value) || isList(value) ? toYaml(value, { unicode: true }) : toJson(value, { unicode: true });
  return text.trimEnd().split('\n');
}

function shortened(lines: readonly string[], most: number): string {
  return (lines.length > most ? [...lines.slice(0, most), `… and ${lines.length - most} more`] : lines).join(
    '\n',
  );
}
