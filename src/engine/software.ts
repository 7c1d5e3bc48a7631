import type { ObjectType, Software, StoredConfig } from '../resources/index.ts';
import type { ObjectRecord, ResourceRecord } from '../state/index.ts';
import { isExternal } from '../state/index.ts';
import type { SoftwareRows, Store } from '../store/index.ts';
import { instanceOf, objectTypeOf, type Records } from '../tree/index.ts';

/**
 * Gives types access to a project's software configs and deployments.
 * @param records The current stack's records, which may be newer than the stored ones.
 * @param onCopy Called before a config is copied. It throws to refuse.
 */
export function projectSoftware(
  store: Store,
  rows: SoftwareRows,
  records?: Records,
  onCopy?: (config: StoredConfig) => void,
): Software {
  const recordOf = async (
    id: string,
    isOfKind: (type: ObjectType) => unknown,
  ): Promise<ObjectRecord | undefined> => {
    const fits = (record: ObjectRecord): boolean => {
      const type = objectTypeOf(record);
      return !isExternal(record) && Boolean(type && isOfKind(type));
    };
    return (
      records?.withId(id).find(fits) ?? (await store.ownersOf(id)).map(({ record }) => record).find(fits)
    );
  };
  const config = async (id: string): Promise<StoredConfig | undefined> => {
    const row = await rows.config(id);
    const record = row ? undefined : await recordOf(id, (type) => type.software?.softwareConfig);
    return row ?? (record && configOf(record));
  };
  return {
    config,
    async configToCopy(id) {
      const found = await config(id);
      if (found) onCopy?.(found);
      return found;
    },
    deployment: (id) => rows.deployment(id),
    async deployedConfigs(serverId) {
      // One statement, so that a config which is being exchanged for another is never missed.
      const deployed = await rows.deployedTo(serverId);
      const configs = await Promise.all(deployed.map((one) => one.config ?? config(one.configId)));
      return configs.filter((one) => one !== undefined);
    },
    assign: (deployment, derived) => rows.saveDeployment(deployment, derived),
    amend: (id, change) => rows.amendDeployment(id, change),
    remove: (id) => rows.removeDeployment(id),
    server: (id) =>
      recordOf(id, (type) => type.guest?.channels ?? type.naming?.provides?.kind === 'nova.server'),
  };
}

/** The software config that a record stands for, or `undefined` if it is of another type. */
export function configOf(record: ResourceRecord): StoredConfig | undefined {
  const {
    phase: { id },
    physicalName: name,
    createdAt,
  } = record;
  const type = objectTypeOf(record);
  if (!type?.software?.softwareConfig || id === undefined || isExternal(record)) return undefined;
  return { ...type.software?.softwareConfig(instanceOf(type, record)), id, name, createdAt };
}
