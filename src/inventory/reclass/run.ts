import {
  type Diagnostic,
  type DiagnosticCode,
  Diagnostics,
  dict,
  Failure,
  isError,
  toJson,
} from '../../document/index.ts';
import { findSettings, warnOfUnreadFile } from '../configuration/find.ts';
import { Inventory } from '../inventory.ts';
import type { Notice } from '../render/context.ts';
import type { Settings } from '../settings.ts';
import { printerFor } from './print.ts';
import { type Mode, VIEWS } from './views.ts';

export interface ReclassRequest {
  readonly mode: Mode;
  readonly node?: string | undefined;
  /** Reads the command line's settings. A fault in them is reported like one in the model. */
  readonly settings: () => Partial<Settings>;
}

export interface ReclassResult {
  readonly exit: number;
  readonly output: Iterable<string>;
  readonly warnings: readonly Notice[];
  readonly errors: readonly Diagnostic[];
}

/** Where each of the three programs differs from `DEFAULT_SETTINGS`. */
const PROGRAM_DEFAULTS: Partial<Record<Mode, Partial<Settings>>> = {
  nodeinfo: { inventory_base_uri: '/etc/reclass' },
  inventory: { inventory_base_uri: '/etc/reclass' },
  host: { output: 'json' },
  list: { output: 'json' },
};

const NOT_FOUND: readonly DiagnosticCode[] = ['node-not-found', 'no-such-folder'];
const BAD_DATA: readonly DiagnosticCode[] = [
  'bad-class-mapping',
  'bad-class-name',
  'bad-query',
  'changed-constant',
  'class-not-found',
  'duplicate-name',
  'failed-query',
  'reference-cycle',
  'reference-syntax',
  'type-conflict',
  'unresolved-class-name',
  'unresolved-reference',
];

/** One run of `reclass`, `reclass-ansible` or `reclass-salt`. No node is output unless all of them render. */
export function runReclass({ mode, node = '', settings: readGiven }: ReclassRequest): ReclassResult {
  const found = new Diagnostics();
  let settings: Settings | undefined;
  let inventory: Inventory | undefined;
  const warnings = (): Notice[] => [...found.all, ...(inventory?.warnings.all ?? [])];
  try {
    const given = readGiven();
    settings = findSettings(given, found, { defaults: PROGRAM_DEFAULTS[mode] });
    if (given.configFile === undefined) warnOfUnreadFile(settings, found);
    const print = printerFor(settings);
    inventory = new Inventory(settings);
    const output = print(VIEWS[mode](inventory, node));
    return { exit: 0, output, warnings: warnings(), errors: [] };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const errors = error.diagnostics
      .filter(isError)
      .slice(0, settings?.group_errors === false ? 1 : undefined);
    const output = mode === 'pillar' ? [failedPillar(errors)] : [];
    return { exit: exitStatus(errors[0]?.code), output, warnings: warnings(), errors };
  }
}

/**
 * Salt ignores a command's exit status, and runs states on their defaults unless the pillar has `_errors`. The minion
 * reads this, so it gets only the codes: a message may tell of other nodes. JSON is YAML too.
 */
function failedPillar(errors: readonly Diagnostic[]): string {
  const codes = [...new Set(errors.map(({ code }) => code))].join(', ');
  const message = `Hearth cannot render this node (${codes}). For the cause, run "hearth reclass-salt --pillar" on the master.`;
  return `${toJson(dict({ _errors: [message] }))}\n`;
}

/** The exit status that reclass gives for the same error. It gives 1 for the errors that crash it. */
function exitStatus(code: DiagnosticCode | undefined): number {
  if (code === undefined) return 1;
  if (NOT_FOUND.includes(code)) return 74;
  return BAD_DATA.includes(code) ? 65 : 1;
}
