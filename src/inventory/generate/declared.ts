import { isIPv4 } from 'node:net';
import { Diagnostics, type Dict, dict, parseYaml, Source, type Value } from '../../document/index.ts';
import { groupBy } from '../../graph/index.ts';
import type { Inventory } from '../inventory.ts';
import { MAX_COUNTER_DIGITS, MAX_REPEATS } from '../limits.ts';
import type { Settings } from '../settings.ts';
import { spellReference } from '../syntax/path.ts';
import { YAML_1_1 } from '../syntax/scalars.ts';
import { Section } from './master.ts';
import { isSafeName, type NodeFile } from './node-file.ts';

/** The nodes that a master's `reclass:storage:node` declares. */
export function declaredNodes(inventory: Inventory, master: string, found: Diagnostics): NodeFile[] {
  const storage = Section.of(inventory, master, ['node', 'repeat_replace_symbol', 'reclass_nodes_cleanup']);
  if (storage.get('reclass_nodes_cleanup') === true) {
    found.warn(
      'unsupported-setting',
      '"reclass_nodes_cleanup" is not supported: no node file is ever deleted.',
      {
        span: storage.span,
      },
    );
  }
  const counter = storage.text('repeat_replace_symbol', '<<count>>');
  const files = storage
    .section('node')
    .sections()
    .flatMap((entry) => found.attempt(() => nodesOf(entry, counter, inventory.settings)) ?? []);
  return groupBy(files, ({ name }) => name).map((alike) =>
    alike.reduce((earlier, later) => ({
      ...later,
      classes: [...earlier.classes, ...later.classes],
      params: new Map([...earlier.params, ...later.params]),
      parameters: new Map([...earlier.parameters, ...later.parameters]),
    })),
  );
}

function nodesOf(entry: Section, counter: string, settings: Settings): NodeFile[] {
  if (entry.get('repeat') === null) return [nodeOf(entry, entry.text('name'), new Map())];
  const repeat = entry.section('repeat');
  const ranges = [...addressRanges(repeat, 'ip_ranges'), ...addressRanges(repeat, 'network_ranges')];

  return Array.from({ length: repeat.number('count', MAX_REPEATS) }, (_, index) => {
    const count = (text: string, rule: Section): string => {
      const number = rule.number('start', Number.MAX_SAFE_INTEGER, 1) + index;
      return text.replaceAll(
        counter,
        String(number).padStart(rule.number('digits', MAX_COUNTER_DIGITS, 1), '0'),
      );
    };
    const params = repeat
      .section('params')
      .sections()
      .map((rule): [string, string] => {
        let text = count(rule.text('value'), rule);
        for (const { marker, at } of ranges)
          if (text.includes(marker)) text = text.replaceAll(marker, at(index));
        const reference = spellReference(`_param${settings.delimiter}${text}`, settings);
        return [rule.label, rule.get('interpolate') === true ? reference : text];
      });
    return nodeOf(entry, count(entry.text('name'), repeat), new Map(params));
  });
}

function nodeOf(entry: Section, host: string, repeated: Dict): NodeFile {
  const domain = entry.text('domain');
  const name = `${host}.${domain}`;
  if (!isSafeName(name)) entry.refuse('name', `gives "${name}", which cannot be a file's name`);
  const system = {
    name: host,
    domain,
    cluster: entry.text('cluster', 'default'),
    environment: entry.text('environment', 'prd'),
  };
  return {
    name,
    classes: entry.texts('classes'),
    params: unquoted(new Map([...entry.section('params').values, ...repeated])),
    kernel: entry.text('kernel', 'linux'),
    system: unquoted(dict(system)),
    parameters: entry.section('parameters').values,
  };
}

/** Salt writes strings without quotes, so "01" comes back as the integer 1. Models rely on that. */
function unquoted(values: Dict): Dict {
  const reread = (value: Value): Value => {
    if (typeof value !== 'string' || !/^[-+.:~\w]*$/.test(value)) return value;
    const node = new Diagnostics().attempt(() => parseYaml(new Source('value', value), YAML_1_1));
    return node?.kind === 'scalar' && (node.spelling === value || value === '') ? node.value : value;
  };
  return new Map([...values].map(([key, value]) => [key, reread(value)]));
}

interface AddressRange {
  readonly marker: string;
  at(index: number): string;
}

/** `10.0.0.5-10.0.0.9` counts in addresses, and `10.0.1.1/24-10.0.9.1/24` in networks. Commas join ranges. */
function addressRanges(repeat: Section, key: string): AddressRange[] {
  const ranges = repeat.section(key);
  return [...ranges.values.keys()].map(String).map((name) => ({
    marker: `<<${name}>>`,
    at(index) {
      let rest = index;
      for (const range of ranges.text(name).split(',')) {
        const [, from, prefix, to] =
          /^\s*([\d.]+)(?:\/(\d\d?))?\s*-\s*([\d.]+)(?:\/\2)?\s*$/.exec(range) ?? [];
        const [first, last] = [from, to].map(
          (each) => toNumber(each) ?? ranges.refuse(name, 'must be a range of IPv4 addresses'),
        );
        const step = 2 ** (32 - Math.min(Number(prefix ?? 32), 32));
        const size = Math.max(0, Math.floor((Number(last) - Number(first)) / step) + 1);
        if (rest < size) return toAddress(Number(first) + rest * step) + (prefix ? `/${prefix}` : '');
        rest -= size;
      }
      return ranges.refuse(name, 'has fewer addresses than there are nodes');
    },
  }));
}

function toNumber(address: string = ''): number | undefined {
  return isIPv4(address) ? Buffer.from(address.split('.').map(Number)).readUInt32BE() : undefined;
}

function toAddress(number: number): string {
  return [24, 16, 8, 0].map((shift) => (number >>> shift) & 255).join('.');
}
