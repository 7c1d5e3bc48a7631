export interface Container {
  /** The container's name. */
  readonly id: string;
  readonly headers: Readonly<Record<string, string>>;
}

export interface StoredObject {
  /** `{container}/{name}`. */
  readonly id: string;
  readonly container: string;
  readonly name: string;
  readonly text: string;
  readonly writtenAt: number;
}
