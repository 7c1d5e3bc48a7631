import type { Plain } from '../document/index.ts';
import { instanceOf, objectTypeOf, type Records } from '../plan/index.ts';
import type { Context, ResourceRecord, SoftwareConfig } from '../resources/index.ts';
import { shorten, tokenPrefix } from './naming.ts';
import type { Runtime } from './runtime.ts';
import type { Timer } from './timer.ts';

const LONGEST_NAME = 255;

/** Makes the contexts that types' handlers get, for the objects of one root stack. */
export class Contexts {
  readonly #tokenPrefix: string;

  constructor(
    readonly runtime: Runtime,
    readonly stackName: string,
    readonly records: Records,
  ) {
    this.#tokenPrefix = tokenPrefix(stackName);
  }

  for(
    record: Pick<ResourceRecord, 'key' | 'name' | 'physicalName'>,
    timer: Timer,
    metadata: Plain = null,
  ): Context {
    return {
      cloud: this.runtime.cloud,
      stackName: this.stackName,
      resourceName: record.name,
      metadata,
      token: this.#tokenPrefix + record.key,
      physicalName: (limit = LONGEST_NAME) => shorten(record.physicalName, limit),
      waitFor: (probe) => timer.waitFor(probe),
      sleep: (seconds) => timer.sleep(seconds * 1000),
      softwareConfig: (id) => this.#softwareConfig(id),
    };
  }

  async #softwareConfig(id: string): Promise<SoftwareConfig | undefined> {
    const record = this.records.withId(id)[0] ?? (await this.runtime.store.resourceWithId(id));
    const type = record && objectTypeOf(record);
    return record && type?.softwareConfig?.(instanceOf(type, record));
  }
}
