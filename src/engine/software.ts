import { instanceOf, objectTypeOf, type Records } from '../plan/index.ts';
import type { ResourceRecord, Software, StoredConfig } from '../resources/index.ts';
import type { SoftwareRows, Store } from '../store/index.ts';

/** @param records Those of the stack at hand, which may be ahead of the store's. */
export function projectSoftware(store: Store, rows: SoftwareRows, records?: Records): Software {
  const recordOf = async (id: string): Promise<ResourceRecord | undefined> =>
    records?.withId(id).find(({ external }) => !external) ?? store.resourceWithId(id);
  const config = async (id: string): Promise<StoredConfig | undefined> => {
    const row = await rows.config(id);
    const record = row ? undefined : await recordOf(id);
    return row ?? (record && configOf(record));
  };
  return {
    config,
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
    server: recordOf,
  };
}

/** The config that a stack's resource stands for, if it does. */
export function configOf(record: ResourceRecord): StoredConfig | undefined {
  const { physicalId: id, physicalName: name, createdAt, external } = record;
  const type = objectTypeOf(record);
  if (!type?.softwareConfig || id === undefined || external) return undefined;
  return { ...type.softwareConfig(instanceOf(type, record)), id, name, createdAt };
}
