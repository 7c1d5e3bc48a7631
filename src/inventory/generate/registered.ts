import {
  type Diagnostics,
  type Dict,
  dict,
  EMPTY_DICT,
  fail,
  isList,
  type Scalar,
  toText,
  type Value,
} from '../../document/index.ts';
import type { Inventory } from '../inventory.ts';
import { valuesOf } from '../lookup.ts';
import { spellReference } from '../syntax/path.ts';
import { Section } from './master.ts';
import { isSafeName, type NodeFile } from './node-file.ts';

/** What a booting machine says of itself, such as `node_hostname` and `node_control_ip`. */
export type Facts = ReadonlyMap<string, string>;

export interface Registration {
  /** Absent if no rule gives the machine a class. */
  readonly file: NodeFile | undefined;
  /** For `_param` in the overrides class. */
  readonly clusterParams: Dict;
}

const ACTIONS = ['node_class', 'node_param', 'cluster_param'];

/** What a master's `reclass:storage:class_mapping` makes of a machine. */
export function register(
  inventory: Inventory,
  master: string,
  facts: Facts,
  found: Diagnostics,
): Registration {
  const fill = (text: string, usedAt?: Section): string =>
    text.replace(/<<(.*?)>>/g, (_, fact: string) => {
      const left = spellReference(fact, inventory.settings);
      if (usedAt && !facts.has(fact)) {
        found.warn('unknown-fact', `There is no fact "${fact}", so ${left} is written.`, {
          span: usedAt.span,
        });
      }
      return facts.get(fact) ?? left;
    });
  const rules = rulesOf(inventory, master, found).filter((rule) =>
    rule.texts('expression').every((each) => holds(each, fill)),
  );

  const classes = rules.flatMap((rule) => {
    const given = rule.section('node_class');
    return [...given.texts('value_template').map((text) => fill(text, given)), ...given.texts('value')];
  });
  const paramsUnder = (key: string): Dict =>
    new Map(
      rules
        .flatMap((rule) => rule.section(key).sections())
        .map((param): [Scalar, Value] => {
          const template = param.get('value_template');
          if (template === null) return [param.label, param.get('value')];
          const filled = isList(template)
            ? template.map((each) => fill(toText(each), param))
            : fill(param.text('value_template'), param);
          return [param.label, filled];
        }),
    );

  const clusterParams = paramsUnder('cluster_param');
  if (classes.length === 0) return { file: undefined, clusterParams };
  const host = facts.get('node_hostname');
  const domain = facts.get('node_domain') ?? valuesOf(inventory, master)(['linux', 'system', 'domain']);
  const name = `${host}.${domain}`;
  if (host === undefined || typeof domain !== 'string' || !isSafeName(name)) {
    fail(
      'bad-facts',
      'The facts "node_hostname" and "node_domain" must be given, and make the name of a file.',
    );
  }
  const system = dict({ name: host, domain, cluster: 'default', environment: 'prd' });
  const file = {
    name,
    classes,
    params: paramsUnder('node_param'),
    kernel: 'linux',
    system,
    parameters: EMPTY_DICT,
  };
  return { file, clusterParams };
}

/** The classes that the rules can give, with the facts in their names left open. */
export function offeredClasses(inventory: Inventory, master: string, found: Diagnostics): string[] {
  return rulesOf(inventory, master, found).flatMap((rule) =>
    ['value_template', 'value'].flatMap((key) => rule.section('node_class').texts(key)),
  );
}

function rulesOf(inventory: Inventory, master: string, found: Diagnostics): Section[] {
  const rules = Section.of(inventory, master, ['class_mapping']).section('class_mapping').sections();
  for (const rule of rules.filter((each) => ACTIONS.every((key) => each.get(key) === null))) {
    const isNode = ['classes', 'params', 'name'].some((key) => rule.get(key) !== null);
    found.warn('ineffective-rule', `The rule "${rule.label}" under class_mapping does nothing.`, {
      span: rule.span,
      hint: isNode
        ? 'It looks like a node. Those belong under "reclass:storage:node".'
        : `Give it ${ACTIONS.join(' or ')}.`,
    });
  }
  return rules;
}

/** As in Salt's formula, an expression that is not understood holds. */
function holds(expression: string, fill: (text: string) => string): boolean {
  const [, left = '', operator, right = ''] = /^(.*?)__(equals|startswith)__(.*)$/s.exec(expression) ?? [];
  return operator === 'equals' ? fill(left) === fill(right) : fill(left).startsWith(fill(right));
}
