import { instanceOf, objectTypeOf, type Records } from '../plan/index.ts';
import type { ResourceRecord, Software, StoredConfig } from '../resources/index.ts';
import type { SoftwareRows, Store } from '../store/index.ts';

/** @param records Those of the stack at hand, which may be ahead of the store's. */
export function projectSoftware(store: Store, rows: SoftwareRows, records?: Records): Software {
  const recordOf = async (id: string): Promise<ResourceRecord | undefined> =>
    records?.withId(id)[0] ?? store.resourceWithId(id);
  return {
    async config(id) {
      const record = await recordOf(id);
      return (record && configOf(record)) ?? rows.config(id);
    },
    deployment: (id) => rows.deployment(id),
    deployments: (serverId) => rows.deployments({ server_id: serverId }),
    assign: (deployment, config) => rows.saveDeployment(deployment, config),
    amend: (id, change) => rows.amendDeployment(id, change),
    remove: (id) => rows.removeDeployment(id),
    notesOn: async (serverId) => (await recordOf(serverId))?.notes,
  };
}

/** The config that a stack's resource stands for, if it does. */
export function configOf(record: ResourceRecord): StoredConfig | undefined {
  const { physicalId: id, physicalName: name, createdAt, external } = record;
  const type = objectTypeOf(record);
  if (!type?.softwareConfig || id === undefined || external) return undefined;
  return { ...type.softwareConfig(instanceOf(type, record)), id, name, createdAt };
}
