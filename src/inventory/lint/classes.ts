import { counted, type Diagnostic, listed } from '../../document/index.ts';
import { groupBy } from '../../graph/index.ts';
import { findMasters } from '../generate/master.ts';
import { offeredClasses } from '../generate/registered.ts';
import type { Definition } from '../model/definition.ts';
import type { Model } from '../model/model.ts';
import type { Survey } from '../survey.ts';
import { prefixesOf } from '../syntax/path.ts';
import type { Finding, IsNew } from './finding.ts';

/** Models in the style of Mirantis keep what is particular to a site under `classes/cluster/NAME/`. */
export function isClusterClass(name: string): boolean {
  return name.startsWith('cluster.');
}

export function isOverridesClass(name: string): boolean {
  return /(^|\.)overrides$/.test(name);
}

/** The classes that a machine may be given when it registers, with `<<facts>>` in their names. */
export function offeredClassesIn({ inventory, cohorts, declarationFaults: found }: Survey): string[] {
  const masters = findMasters(
    inventory,
    cohorts.map(({ lineage }) => lineage.file),
  );
  return masters.flatMap((name) => found.attempt(() => offeredClasses(inventory, name, found)) ?? []);
}

export function foreignClusters(model: Model, files: readonly Definition[], isNew: IsNew): Finding[] {
  const clusterOf = (name: string): string | undefined => {
    const [top, cluster] = model.storage.classes.get(name)?.folders ?? [];
    return top === 'cluster' ? cluster : undefined;
  };
  return files.flatMap(({ name, mentions }) =>
    mentions.flatMap((mention): Finding[] => {
      const [own, other] = [clusterOf(name), clusterOf(mention.name)];
      if (own === undefined || other === undefined || own === other) return [];
      if (!isNew('foreign-cluster', name, mention.name)) return [];
      const counterpart = mention.name.replace(`cluster.${other}`, () => `cluster.${own}`);
      const hint = model.storage.classes.has(counterpart) ? `Did you mean "${counterpart}"?` : undefined;
      const message = `${name} inherits ${mention.name}, so its nodes get the settings of another cluster.`;
      return [
        {
          severity: 'warning',
          code: 'foreign-cluster',
          message,
          span: mention.span,
          hint,
          changesValues: true,
        },
      ];
    }),
  );
}

/**
 * One warning for each top folder.
 * @param reached The classes of all nodes.
 * @param offered Those that a node may be given when it registers, with `<<facts>>` in their names.
 */
export function unusedClasses(
  model: Model,
  reached: ReadonlySet<string>,
  offered: readonly string[],
  isNew: IsNew,
): Diagnostic[] {
  const classes = new Map(model.allClasses().map((each) => [each.name, each]));
  const used = new Set(
    [...classes.keys()].filter((name) => offered.some((template) => fitsOffer(name, template))),
  );
  for (const name of used) for (const mention of classes.get(name)?.mentions ?? []) used.add(mention.name);
  const unused = [...classes.values()].filter(
    ({ name }) => !reached.has(name) && !used.has(name) && isNew('unused-class', name),
  );
  const busyFolders = new Set([...reached, ...used].flatMap(prefixesOf));
  /** The widest folder around a class in which nothing is used. */
  const branchOf = (name: string): string => prefixesOf(name).find((each) => !busyFolders.has(each)) ?? name;

  return groupBy(unused, ({ name }) => name.split('.')[0]).map((group) => {
    const branches = groupBy(group, ({ name }) => branchOf(name))
      .sort((left, right) => right.length - left.length)
      .map(([{ name }, ...rest]) => (rest.length > 0 ? `${branchOf(name)}.*` : name));
    return {
      severity: 'warning',
      code: 'unused-class',
      message: `No node inherits ${counted(group.length, 'class', 'classes')}: ${listed(branches, 5)}.`,
      span: group[0].span,
      concealed: true,
      related: group.slice(1).map(({ name, span }) => ({ span, message: name })),
    };
  });
}

export function fitsOffer(name: string, template: string): boolean {
  const [parts, wanted] = [name.split('.'), template.split('.')];
  return (
    parts.length === wanted.length &&
    wanted.every((part, index) => part.includes('<<') || part === parts[index])
  );
}
