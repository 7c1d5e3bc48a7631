import type { Instance } from '../instance.ts';
import type { SoftwareConfig } from '../software.ts';

/** For a type that is a software config, is built from configs, or deploys one. */
export interface SoftwareSource<P, Data> {
  /** The config that a deployment of this object runs. */
  softwareConfig?(self: Instance<P, Data>): SoftwareConfig;
  /** The ids of the configs whose text the object copies. Its attributes are as secret as those configs. */
  embeddedConfigs?(props: P): readonly string[];
  /** The object's id is that of a `Deployment`, which adoption copies from Heat. */
  readonly isDeployment?: boolean;
}
