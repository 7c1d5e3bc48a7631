import {
  type Diagnostic,
  Diagnostics,
  Failure,
  type Node,
  parseDocument,
  readSource,
  type Source,
} from '../document/index.ts';
import { convertSource } from './convert.ts';
import { type Definition, type Definitions, definitionsIn, Folders, Names } from './names.ts';
import { hotVersion } from './versions.ts';

export interface ConvertOptions {
  /** A HOT version or its release's name. By default, the oldest that can express each template. */
  readonly version?: string | undefined;
  readonly renameDeprecated?: boolean | undefined;
  /** Whether a CloudFormation file in JSON stays JSON. By default it becomes YAML. */
  readonly keepsJson?: (path: string) => boolean;
  /** Names to treat as parameters or resources where a file refers to them without defining them. */
  readonly parameters?: readonly string[] | undefined;
  readonly resources?: readonly string[] | undefined;
}

export interface Conversion {
  readonly path: string;
  readonly version: string;
  readonly changed: boolean;
  readonly text: string;
}

export interface Conversions {
  readonly conversions: readonly Conversion[];
  readonly warnings: readonly Diagnostic[];
}

interface File {
  readonly source: Source;
  readonly parsed: Node;
  readonly definitions: Definitions;
}

/** The HOT text of each template or fragment. It writes nothing, and throws one `Failure` with every error. */
export function convertFiles(paths: readonly string[], options: ConvertOptions = {}): Conversions {
  const target = options.version === undefined ? undefined : hotVersion(options.version);
  const found = new Diagnostics();
  const files = [...new Set(paths)].flatMap((path) => found.attempt(() => readFile(path)) ?? []);
  const [fromOptions, together, folders] = [
    [definitionsFromOptions(options)],
    files.map((file) => file.definitions),
    new Folders(),
  ];

  const conversions = files.flatMap(({ source, parsed, definitions }) => {
    const path = source.name;
    const names = new Names([
      () => [definitions],
      () => fromOptions,
      () => together,
      () => folders.beside(path),
    ]);
    const choices = {
      renameDeprecated: options.renameDeprecated ?? false,
      keepsJson: options.keepsJson?.(path) ?? false,
    };
    const result = found.attempt(() => convertSource({ source, parsed, names, target, ...choices }, found));
    return result ? { path, ...result, changed: result.text !== source.text } : [];
  });
  const diagnostics = found.all.map(concealDefaults);
  if (found.hasErrors) throw new Failure(diagnostics);
  return { conversions, warnings: diagnostics };
}

function readFile(path: string): File {
  const source = readSource(path);
  const parsed = parseDocument(source, { textKeys: true });
  return { source, parsed, definitions: definitionsIn(parsed) };
}

function definitionsFromOptions({ parameters = [], resources = [] }: ConvertOptions): Definitions {
  const fromOptions = new Map<string, Definition[]>();
  for (const name of parameters) fromOptions.set(name, [{ kind: 'parameter' }]);
  for (const name of resources)
    fromOptions.set(name, [...(fromOptions.get(name) ?? []), { kind: 'resource' }]);
  return fromOptions;
}

/** In a file with hidden parameters, no excerpt shows a line that gives a default. */
function concealDefaults(diagnostic: Diagnostic): Diagnostic {
  const { source, start = 0 } = diagnostic.span ?? {};
  const givesDefault = /default/i.test(source?.lineText(source.position(start).line) ?? '');
  return givesDefault && /hidden|NoEcho/.test(source?.text ?? '')
    ? { ...diagnostic, concealed: true }
    : diagnostic;
}
