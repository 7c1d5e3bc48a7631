import { dirname, join, resolve } from 'node:path';
import {
  child,
  fail,
  isTruthy,
  type Node,
  parseYaml,
  readSource,
  toText,
  toValue,
} from '../../document/index.ts';
import type { DialectName, Settings } from '../settings.ts';

/** Gives the place where a path's content is kept, if there is such a path. A revision's files are kept elsewhere. */
export type Locator = (path: string) => string | undefined;

/** The settings that Kapitan gives to its back end, before it reads the inventory's `reclass-config.yml`. */
export type KapitanSettings = Partial<Settings> & Pick<Settings, 'inventory_base_uri'>;

const BACK_ENDS = new Map<string, DialectName>([
  ['reclass', 'kapitan'],
  ['reclass-rs', 'reclass-rs'],
]);

/** @param folder A Kapitan project, its inventory folder, or neither. */
export function findKapitanProject(folder: string, locate: Locator): KapitanSettings | undefined {
  const has = (name: string): boolean => locate(join(folder, name)) !== undefined;
  if (has('classes') && has('targets')) {
    const options = optionsAbove(folder, locate);
    return options || !has('nodes') ? settingsOf(folder, options) : undefined;
  }
  if (has('classes') && has('nodes')) return undefined;

  const options = optionsIn(folder, locate);
  const inventory = inventoryOf(folder, options);
  return options || locate(join(inventory, 'targets')) ? settingsOf(inventory, options) : undefined;
}

function optionsIn(project: string, locate: Locator): Node | undefined {
  const path = join(project, '.kapitan');
  const content = locate(path);
  return content === undefined ? undefined : parseYaml(readSource(content, path));
}

/** The `.kapitan` of the project that has this inventory. */
function optionsAbove(inventory: string, locate: Locator, project: string = inventory): Node | undefined {
  const options = optionsIn(project, locate);
  if (options && inventoryOf(project, options) === inventory) return options;
  return dirname(project) === project ? undefined : optionsAbove(inventory, locate, dirname(project));
}

function inventoryOf(project: string, options: Node | undefined): string {
  const path = option(options, 'compile', 'inventory-path') ?? option(options, 'inventory', 'inventory-path');
  return resolve(project, path ? toText(toValue(path)) : 'inventory');
}

function settingsOf(inventory: string, options: Node | undefined): KapitanSettings {
  const isOn = (node: Node | undefined): boolean => node !== undefined && isTruthy(toValue(node));
  return {
    dialect: dialectFor(option(options, 'inventory_backend', 'inventory-backend')),
    inventory_base_uri: inventory,
    nodes_uri: 'targets',
    compose_node_name: isOn(
      option(options, 'global', 'compose-target-name') ?? option(options, 'compile', 'compose-node-name'),
    ),
    class_wildcards: isOn(option(options, 'inventory_backend', 'enable-class-wildcards')),
  };
}

function dialectFor(backEnd: Node | undefined): DialectName {
  const name = backEnd ? toText(toValue(backEnd)) : 'reclass';
  return (
    BACK_ENDS.get(name) ??
    fail('bad-setting', `Kapitan's inventory back end "${name}" is not supported.`, {
      span: backEnd?.span,
      hint: 'Hearth renders the inventories of the back ends "reclass" and "reclass-rs".',
    })
  );
}

/** An option under `global` holds for every section. */
function option(options: Node | undefined, section: string, name: string): Node | undefined {
  return child(child(options, section), name) ?? child(child(options, 'global'), name);
}
