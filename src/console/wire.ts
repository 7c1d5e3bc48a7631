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
  /** Changes when a run begins or ends. */
  readonly version: string;
  /** A process holds the stack, so its records may change at any moment. */
  readonly isBusy: boolean;
}

/** The status of a resource, or of one of its events. */
export interface Progress {
  /** Empty until a run reaches it. */
  readonly status: string;
  readonly reason: string;
  /** It did not fail by itself: its run was stopped. */
  readonly interrupted: boolean;
}

export interface Resource extends Progress {
  readonly address: string;
  readonly name: string;
  readonly type: string;
  /** The address of the nested stack that it is in, or empty. */
  readonly within: string;
  /** Addresses in the same stack. */
  readonly needs: readonly string[];
  readonly id: string;
}

export type NamedTexts = readonly (readonly [name: string, text: string])[];

export interface ResourceValues {
  readonly properties: NamedTexts;
  readonly attributes: NamedTexts;
}

export interface Event extends Progress {
  readonly time: string;
  readonly resource: string;
  readonly id: string;
}

export interface Failure {
  readonly run: number;
  readonly status: string;
  readonly reason: string;
  readonly causes: readonly { readonly address: string; readonly reason: string }[];
  readonly interrupted: number;
}

export interface Values {
  readonly parameters: NamedTexts;
  readonly outputs: NamedTexts;
}

/** A line as the command line prints it. */
export interface Line {
  readonly depth: number;
  readonly phrases: readonly { readonly text: string; readonly tone?: string | undefined }[];
}

/** The lines about one subject, of which the first is the heading. */
export type Section = readonly Line[];

export interface Plan {
  readonly inputs: NamedTexts;
  readonly headlines: readonly string[];
  readonly warnings: readonly string[];
  readonly sections: readonly Section[];
  readonly summary: string;
}

export interface Drift {
  readonly sections: readonly Section[];
  readonly summary: string;
}

export interface Run {
  readonly run: number;
  readonly status: string;
  readonly reason: string;
  readonly startedAt: string;
  readonly by: string;
  readonly commit: string;
  /** Such as "create 3, delete 1". */
  readonly work: string;
}

export interface Timeline {
  readonly run: number | undefined;
  readonly isRunning: boolean;
  /** In the order in which they began. Times are seconds into the run. */
  readonly bars: readonly {
    readonly address: string;
    readonly action: string;
    /** Set if it is a pause at this hook. */
    readonly hook: string | undefined;
    readonly start: number;
    readonly end: number;
    readonly outcome: 'complete' | 'failed' | 'interrupted' | 'unfinished';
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
