const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

/** A random generator that repeats for a seed, which `node:crypto` cannot do. */
export class Random {
  #counter = 0;

  constructor(private readonly seed: number) {}

  hex(bytes: number, separator = ''): string {
    let text = '';
    for (let index = 0; index < bytes; index++) text += (index ? separator : '') + HEX[this.#next() & 0xff];
    return text;
  }

  uuid(): string {
    return `${this.hex(4)}-${this.hex(2)}-4${this.hex(2).slice(1)}-a${this.hex(2).slice(1)}-${this.hex(6)}`;
  }

  #next(): number {
    return scramble(scramble(++this.#counter) ^ scramble(this.seed));
  }
}

function scramble(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x21f0aaad);
  const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
  return (twice ^ (twice >>> 15)) >>> 0;
}
