import { type Diagnostic, type DiagnosticCode, Diagnostics, Failure } from '../document/index.ts';
import type { Cloud } from '../openstack/index.ts';
import { lookUp } from '../resources/index.ts';
import { type Mention, mentionKey } from '../tree/index.ts';

const ANSWERS = new Set<DiagnosticCode>(['not-found', 'ambiguous-name']);

/** Asks the cloud about each name once, and reports a bad one where it is first given. */
export async function lookUpNames(
  cloud: Cloud,
  mentions: readonly Mention[],
): Promise<readonly Diagnostic[]> {
  const found = new Diagnostics();
  const firsts = new Map(mentions.toReversed().map((mention) => [mentionKey(mention), mention]));
  const lookups = [...firsts.values()].map(async ({ kind, name, span }) => {
    try {
      await lookUp(cloud, kind, name);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      for (const each of error.diagnostics) {
        if (ANSWERS.has(each.code)) found.add({ ...each, span });
        else found.warn('not-looked-up', `"${name}" could not be looked up. ${each.message}`, { span });
      }
    }
  });
  await Promise.all(lookups);
  return found.all;
}
