import { corpus } from './corpus.ts';
import { losses } from './losses.ts';
import { repeats } from './repeats.ts';
import { secrecy } from './secrecy.ts';
import { Trial } from './trial.ts';

export const PROPERTIES = { losses, secrecy, repeats, corpus };

export type Property = keyof typeof PROPERTIES;

export async function tryProperty(property: Property, seed: number) {
  const trial = new Trial(seed);
  try {
    await PROPERTIES[property](trial);
  } catch (error) {
    trial.violate('a crash', (error as Error).stack);
  }
  return trial;
}
