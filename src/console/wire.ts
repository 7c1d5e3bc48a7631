// What the page is sent. Both sides import this file, so it imports nothing.

export interface Overview {
  /** Its name in `clouds.yaml`, or else Keystone's host. */
  readonly cloud: string;
  readonly project: string;
  readonly region: string | null;
  readonly user: string;
  readonly stacks: readonly StackRow[];
  readonly hasInventory: boolean;
}

export interface StackRow {
  readonly name: string;
  /** Empty for one that is only planned. */
  readonly status: string;
  readonly reason: string;
  readonly updatedAt: string;
}

export interface Resource {
  readonly address: string;
  readonly name: string;
  readonly type: string;
  /** The address of the nested stack that it is in, or empty. */
  readonly within: string;
  /** Addresses in the same stack. */
  readonly needs: readonly string[];
  /** Empty until a run reaches it. */
  readonly status: string;
  readonly reason: string;
  readonly id: string;
}

export interface Event {
  readonly time: string;
  readonly resource: string;
  readonly status: string;
  readonly reason: string;
}

export interface Values {
  readonly parameters: readonly (readonly [string, string])[];
  readonly outputs: readonly (readonly [string, string])[];
}

export interface Plan {
  /** What matters most, and then the parameters and outputs that change. */
  readonly opening: readonly string[];
  readonly unchanged: number;
  readonly warnings: readonly string[];
  readonly changes: readonly {
    readonly resource: string;
    readonly type: string;
    readonly action: string;
    readonly remarks: readonly string[];
    readonly properties: readonly {
      readonly name: string;
      readonly before: string;
      readonly after: string;
      readonly note: string;
    }[];
  }[];
}

export interface Timeline {
  readonly runs: readonly {
    readonly run: number;
    readonly status: string;
    readonly startedAt: string;
    readonly user: string;
  }[];
  readonly run: number | undefined;
  /** In the order in which they began. Times are seconds into the run. */
  readonly bars: readonly {
    readonly address: string;
    readonly action: string;
    readonly start: number;
    readonly end: number;
    readonly isCritical: boolean;
  }[];
}

/** One key of a node's parameters. It has a `text` or `members`. */
export interface ParameterKey {
  readonly name: string;
  readonly text?: string;
  readonly members?: readonly ParameterKey[];
}

export interface Explanation {
  readonly key: string;
  readonly text: string;
  readonly settings: readonly {
    readonly owner: string;
    readonly place: string;
    readonly written: string;
    readonly outcome: string;
  }[];
  readonly references: readonly Explanation[];
}

export interface Refusal {
  readonly errors: readonly string[];
}
