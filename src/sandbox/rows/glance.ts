export interface Image {
  readonly id: string;
  readonly name: string | null;
  readonly status: 'queued' | 'active';
  readonly visibility: string;
  readonly owner: string;
  readonly protected: boolean;
  readonly min_disk: number;
  readonly min_ram: number;
  /** Glance keeps custom properties beside its own. */
  readonly [property: string]: unknown;
}
