import { type Dict, dict, type Scalar, toText, type Value } from '../../document/index.ts';
import type { Inventory, RenderedNode } from '../inventory.ts';

/** What each mode of the three programs prints. Those for one node take its name. */
export const VIEWS = {
  nodeinfo: (inventory, name) => nodeInfo(inventory.render(name), timestamp()),

  inventory(inventory) {
    const nodes = allNodes(inventory);
    const now = timestamp();
    return dict({
      __reclass__: dict({ timestamp: now }),
      nodes: new Map(nodes.map((node) => [node.name, nodeInfo(node, now)])),
      classes: members(nodes, (node) => node.classes),
      applications: members(nodes, (node) => node.applications),
    });
  },

  host: (inventory, name) => hostVariables(inventory.render(name), timestamp()),

  list(inventory) {
    const { applications_postfix: postfix, list_hostvars: hasVariables } = inventory.settings;
    const nodes = hasVariables ? inventory.renderAll() : allNodes(inventory);
    const groups = new Map([
      ...members(nodes, (node) => node.classes),
      ...members(nodes, (node) => node.applications.map((name) => name + postfix)),
    ]);
    if (!hasVariables) return groups;
    // Given these, Ansible does not call `--host` for each node.
    const now = timestamp();
    const hostvars = new Map(nodes.map((node) => [node.name, hostVariables(node, now)]));
    return groups.set('_meta', dict({ hostvars }));
  },

  pillar(inventory, name) {
    const node = inventory.render(name);
    const { applications, classes, environment } = node;
    return withFacts(node, { nodename: name, applications, classes, environment, ...gapsIn(node) });
  },

  top(inventory) {
    const top = new Map<Scalar, Map<Scalar, Value>>();
    for (const { name, environment, applications } of allNodes(inventory)) {
      const key = typeof environment === 'object' ? toText(environment) : environment;
      top.set(key, (top.get(key) ?? new Map()).set(name, applications));
    }
    return top;
  },

  /** Not in reclass. A node's applications follow from its classes, so no parameter is rendered. */
  states(inventory, name) {
    const { environment, applications } = inventory.lineage(name);
    return new Map([[toText(environment), applications]]);
  },

  /** Not in reclass, whose own module for Salt's `master_tops` is written in Python. */
  extNodes(inventory, name) {
    const { environment, applications } = inventory.render(name);
    return dict({ environment, classes: applications });
  },
} satisfies Record<string, (inventory: Inventory, name: string) => Dict>;

export type Mode = keyof typeof VIEWS;

function allNodes(inventory: Inventory): RenderedNode[] {
  return inventory.renderAll({ blindQueries: !inventory.settings.inventory_answers_queries });
}

function nodeInfo(node: RenderedNode, now: string): Dict {
  const { classes, applications, parameters, exports, environment } = node;
  return dict({
    __reclass__: dict(identity(node, now)),
    classes,
    applications,
    parameters,
    exports,
    environment,
  });
}

function hostVariables(node: RenderedNode, now: string): Dict {
  const { classes, applications } = node;
  return withFacts(node, { ...identity(node, now), classes, applications });
}

function identity(node: RenderedNode, now: string): Record<string, Value> {
  const { name, path, environment } = node;
  return { node: name, name, uri: `yaml_fs://${path}`, environment, timestamp: now, ...gapsIn(node) };
}

function gapsIn({ unresolved }: RenderedNode): Record<string, Value> {
  return unresolved ? { unresolved: dict(unresolved) } : {};
}

function withFacts({ parameters }: RenderedNode, facts: Record<string, Value>): Dict {
  return new Map(parameters).set('__reclass__', dict(facts));
}

function members(nodes: readonly RenderedNode[], groupsOf: (node: RenderedNode) => readonly string[]): Dict {
  const groups = new Map<string, string[]>();
  for (const node of nodes) {
    for (const group of groupsOf(node)) {
      const names = groups.get(group);
      if (names) names.push(node.name);
      else groups.set(group, [node.name]);
    }
  }
  return groups;
}

/** Such as "Sat Dec  5 04:48:14 2026". */
function timestamp(): string {
  const [weekday, month, day = '', year, time] = new Date().toString().split(' ');
  return `${weekday} ${month} ${day.replace(/^0/, ' ')} ${time} ${year}`;
}
