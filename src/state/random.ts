import { randomBytes } from 'node:crypto';

const POOL_BYTES = 4096;

let pool = Buffer.alloc(0);

/** As `randomBytes`, whose every call costs more than sealing a record does. No byte is given out twice. */
export function pooledRandomBytes(size: number): Buffer {
  if (pool.length < size) pool = randomBytes(Math.max(size, POOL_BYTES));
  const bytes = pool.subarray(0, size);
  pool = pool.subarray(size);
  return bytes;
}
