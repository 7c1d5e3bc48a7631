import { Diagnostics, type Span, toYaml } from '../../document/index.ts';
import type { Dialect } from '../../template/index.ts';
import type { Names } from '../names.ts';
import { type Comment, dataOf, map, type Pair } from '../text/tree.ts';
import { HOT_VERSIONS } from '../versions.ts';

/** The state of one attempt to convert one file to one HOT version. */
export class RewriteContext {
  readonly found = new Diagnostics();
  /** Comments to add to the output, which preserve entries that HOT has no place for. */
  readonly remarks: Comment[] = [];
  /** The name of the parameter that each entry of `Mappings` becomes. */
  readonly mappings = new Map<string, string>();

  constructor(
    readonly from: Dialect,
    readonly to: Dialect,
    readonly names: Names,
  ) {}

  /** Reports that `subject` needs another HOT version, if the target version fails `test`. */
  requires(test: (version: Dialect) => boolean, subject: string, span: Span): void {
    if (test(this.to)) return;
    const able = HOT_VERSIONS.filter(test).map(({ version }) => version);
    const which = able.length === 1 ? `Only ${able[0]} can.` : `The first version that can is ${able[0]}.`;
    this.found.error('needs-version', `HOT ${this.to.version} cannot express ${subject}.`, {
      span,
      hint: which,
    });
  }

  /** Keeps as a comment, above `holder`, an entry that Heat ignores in CloudFormation and refuses in HOT. */
  keepAsComment(entry: Pair, holder: Pair, why: string): void {
    const { span, value: name } = entry.key;
    this.found.warn('commented-out', `"${name}" ${why}, and HOT does not allow it. It is now a comment.`, {
      span,
    });
    const yaml = toYaml(dataOf(map([entry], span)), { unicode: true }).trimEnd();
    const at = holder.key.span.start;
    for (const line of yaml.split('\n'))
      this.remarks.push({ at, text: `# ${line}`.trimEnd(), standsAlone: false });
  }
}
