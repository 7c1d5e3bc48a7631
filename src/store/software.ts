import type { Deployment, StoredConfig } from '../resources/index.ts';
import { decodeFields, encodeFields } from '../state/index.ts';
import type { Database } from './schema.ts';
import { writeUnlessMoved } from './sharing.ts';
import type { Storage } from './storage.ts';

/** Runs `work` in one transaction. */
export type Atomically = (work: (transaction: Database) => Promise<unknown>) => Promise<void>;

type Table = 'software_configs' | 'software_deployments';

/** The fields that hold values, and not plain data. */
export const CONFIG_VALUES = ['config', 'inputs', 'outputs', 'options'] as const;
export const DEPLOYMENT_VALUES = ['inputValues', 'outputValues'] as const;

/** A project's deployments, and those of its configs that are not a stack's resources. */
export class SoftwareRows {
  constructor(
    private readonly storage: Storage,
    private readonly project: string,
    private readonly atomically: Atomically = async (work) => {
      await writeUnlessMoved(storage.database, work);
    },
  ) {}

  /** Returns a view of the same rows whose every write goes through `fence`. */
  behind(fence: Atomically): SoftwareRows {
    return new SoftwareRows(this.storage, this.project, fence);
  }

  async config(id: string): Promise<StoredConfig | undefined> {
    return (await this.#read('software_configs', { id }, this.#openConfig))[0];
  }

  configs(): Promise<StoredConfig[]> {
    return this.#read('software_configs', {}, this.#openConfig);
  }

  async deployment(id: string): Promise<Deployment | undefined> {
    return (await this.#read('software_deployments', { id }, this.#openDeployment))[0];
  }

  deployments(having: { server_id?: string; config_id?: string } = {}): Promise<Deployment[]> {
    return this.#read('software_deployments', having, this.#openDeployment);
  }

  /** The config of each of a server's deployments, or only its id if that is a stack's resource. */
  async deployedTo(serverId: string): Promise<{ configId: string; config: StoredConfig | undefined }[]> {
    const rows = await this.storage.database
      .selectFrom('software_deployments as deployment')
      .leftJoin('software_configs as config', 'config.id', 'deployment.config_id')
      .select(['config_id', 'config.sealed'])
      .where('deployment.project', '=', this.project)
      .where('server_id', '=', serverId)
      .orderBy('deployment.id')
      .execute();
    return rows.map(({ config_id, sealed }) => ({
      configId: config_id,
      config: sealed === null ? undefined : this.#openConfig(sealed, config_id),
    }));
  }

  async count(table: Table): Promise<number> {
    const { count } = await this.storage.database
      .selectFrom(table)
      .select(({ fn }) => fn.countAll().as('count'))
      .where('project', '=', this.project)
      .executeTakeFirstOrThrow();
    return Number(count);
  }

  addConfig(config: StoredConfig): Promise<void> {
    return this.atomically((transaction) => this.#writeConfig(transaction, config, null));
  }

  removeConfig(id: string): Promise<void> {
    return this.#remove('software_configs', id);
  }

  /**
   * Stores a deployment. If `config` is given, it belongs to this deployment and replaces its earlier one.
   */
  saveDeployment(deployment: Deployment, config?: StoredConfig): Promise<void> {
    return this.atomically(async (transaction) => {
      await this.#writeDeployment(transaction, deployment);
      if (!config) return;
      await transaction.deleteFrom('software_configs').where('deployment_id', '=', deployment.id).execute();
      await this.#writeConfig(transaction, config, deployment.id);
    });
  }

  async amendDeployment(
    id: string,
    change: (deployment: Deployment) => Partial<Deployment>,
  ): Promise<Deployment | undefined> {
    let amended: Deployment | undefined;
    await this.atomically(async (transaction) => {
      // An update that changes nothing locks and returns the row.
      const row = await transaction
        .updateTable('software_deployments')
        .set({ id })
        .where((where) => where.and({ id, project: this.project }))
        .returning('sealed')
        .executeTakeFirst();
      if (!row) return;
      const before = this.#openDeployment(row.sealed, id);
      amended = { ...before, ...change(before) };
      await this.#writeDeployment(transaction, amended);
    });
    return amended;
  }

  /** Removes a deployment, and the config that was derived for it. */
  removeDeployment(id: string): Promise<void> {
    return this.#remove('software_deployments', id);
  }

  readonly #openConfig = (sealed: string, id: string): StoredConfig =>
    decodeFields<StoredConfig>(this.storage.vault.open(sealed, `the software config ${id}`), CONFIG_VALUES);

  readonly #openDeployment = (sealed: string, id: string): Deployment =>
    decodeFields<Deployment>(
      this.storage.vault.open(sealed, `the software deployment ${id}`),
      DEPLOYMENT_VALUES,
    );

  /** Reads the project's rows whose columns match `having`, oldest first. */
  async #read<T extends { createdAt: number }>(
    table: Table,
    having: object,
    open: (sealed: string, id: string) => T,
  ): Promise<T[]> {
    const rows = await this.storage.database
      .selectFrom(table)
      .select(['id', 'sealed'])
      .where((where) => where.and({ ...having, project: this.project }))
      .orderBy('id')
      .execute();
    const items = rows.map(({ id, sealed }) => open(sealed, id));
    return items.sort((left, right) => left.createdAt - right.createdAt);
  }

  #remove(table: Table, id: string): Promise<void> {
    return this.atomically((transaction) =>
      transaction.deleteFrom(table).where('id', '=', id).where('project', '=', this.project).execute(),
    );
  }

  #writeConfig(transaction: Database, config: StoredConfig, deployment_id: string | null): Promise<unknown> {
    const { inputs = [], outputs = [] } = config;
    const sealed = this.storage.vault.seal(encodeFields({ ...config, inputs, outputs }, CONFIG_VALUES));
    return transaction
      .insertInto('software_configs')
      .values({ id: config.id, project: this.project, deployment_id, sealed })
      .execute();
  }

  #writeDeployment(transaction: Database, deployment: Deployment): Promise<unknown> {
    const { id, serverId, configId } = deployment;
    const sealed = this.storage.vault.seal(encodeFields(deployment, DEPLOYMENT_VALUES));
    const columns = { server_id: serverId, config_id: configId, sealed };
    return transaction
      .insertInto('software_deployments')
      .values({ id, project: this.project, ...columns })
      .onConflict((conflict) => conflict.column('id').doUpdateSet(columns))
      .execute();
  }
}
