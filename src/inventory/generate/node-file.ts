import { type Dict, dict, type Scalar, toYaml, type Value } from '../../document/index.ts';

export interface NodeFile {
  /** With the domain. */
  readonly name: string;
  readonly classes: readonly string[];
  readonly params: Dict;
  readonly kernel: string;
  /** Its `name`, `domain`, `cluster` and `environment`. */
  readonly system: Dict;
  /** Further keys, each of which replaces one of the above. */
  readonly parameters: Dict;
}

const HEADING = '# Written by "hearth inventory generate".\n';

export function nodeFileData({ classes, params, kernel, system, parameters }: NodeFile): Dict {
  const entries: [Scalar, Value][] = params.size > 0 ? [['_param', params]] : [];
  return dict({ classes, parameters: new Map([...entries, [kernel, dict({ system })], ...parameters]) });
}

export function nodeFileText(file: NodeFile): string {
  return HEADING + toYaml(nodeFileData(file), { unicode: true, width: Number.POSITIVE_INFINITY });
}

/** It must stay a single file in the folder that it is meant for. */
export function isSafeName(name: string): boolean {
  return /^[^./\\\p{Cc}][^/\\\p{Cc}]*$/u.test(name);
}
