import { createHash } from 'node:crypto';

/** A number from 0 up to 1 that depends only on `key`. */
export function chance(...key: (string | number)[]) {
  return createHash('md5').update(key.join('/')).digest().readUInt32BE() / 2 ** 32;
}

const SHARE_REDRAWN = 0.2;

/** The choices behind one version of a stack. Each version draws some of the last one's choices again. */
export class SeededRandom {
  constructor(
    readonly seed: number,
    readonly version: number,
  ) {}

  /** The same in every version. */
  get fixed() {
    return new SeededRandom(this.seed, 0);
  }

  pick<const T>(key: string, options: readonly T[]) {
    let drawnIn = this.version;
    while (drawnIn > 0 && chance(this.seed, key, drawnIn, 'again') >= SHARE_REDRAWN) drawnIn--;
    return options[Math.floor(chance(this.seed, key, drawnIn) * options.length)] as T;
  }

  /** True `times` in four. */
  often(key: string, times: number) {
    return this.pick(key, [0, 1, 2, 3]) < times;
  }
}
