import type { Dict, Value } from '../../document/index.ts';
import type { ObjectRecord } from '../../state/index.ts';

/** A config that a guest's agent applies. */
export interface SoftwareConfig {
  readonly group: string;
  /** Text or, for a structured config, data. */
  readonly config: Value;
  readonly inputs?: readonly Dict[] | undefined;
  readonly outputs?: readonly Dict[] | undefined;
  readonly options?: Value | undefined;
}

export interface StoredConfig extends SoftwareConfig {
  readonly id: string;
  readonly name: string | null;
  readonly createdAt: number;
}

/** One config for one server, and what the guest has said of it. */
export interface Deployment {
  readonly id: string;
  readonly serverId: string;
  readonly configId: string;
  readonly inputValues: Dict;
  readonly outputValues: Dict | null;
  readonly action: string;
  readonly status: string;
  readonly reason: string;
  readonly createdAt: number;
  readonly updatedAt?: number | undefined;
  /** Present if a stack's resource made the deployment, and so owns its config. */
  readonly origin?: DeploymentOrigin | undefined;
}

export interface DeploymentOrigin {
  /** A digest of all that the guest was asked to do, so that a restarted run does not ask twice. */
  readonly digest: string;
  /** No run has seen the deployment's outcome yet. */
  readonly awaited: boolean;
}

/** The project's software configs and deployments. */
export interface Software {
  /** Finds a config, whether a stack made it or the API did. */
  config(id: string): Promise<StoredConfig | undefined>;
  /** As `config`, for a caller that builds something out of it. The service counts the copy, and may refuse it. */
  configToCopy(id: string): Promise<StoredConfig | undefined>;
  deployment(id: string): Promise<Deployment | undefined>;
  /** The config of each of a server's deployments. */
  deployedConfigs(serverId: string): Promise<StoredConfig[]>;
  /** Stores a deployment with a config of its own, in place of any that it had. */
  assign(deployment: Deployment, config: StoredConfig): Promise<void>;
  /** Changes a deployment in one step, if it exists. */
  amend(id: string, change: (deployment: Deployment) => Partial<Deployment>): Promise<Deployment | undefined>;
  remove(id: string): Promise<void>;
  /** The record of the server with this id, if any of the project's stacks has it. */
  server(id: string): Promise<ObjectRecord | undefined>;
}
