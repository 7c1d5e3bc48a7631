import { type Dict, EMPTY_DICT, isDict } from '../../document/index.ts';
import type { Address, ResourceRecord } from '../../state/index.ts';
import { isExternal } from '../../state/index.ts';
import type { Evaluated, Secrecy } from '../../template/index.ts';
import { instanceOf, maskedEntries, objectTypeOf } from '../../tree/index.ts';
import type { StackView } from '../queries/stack-view.ts';
import type { Session } from '../session/session.ts';
import { contextOf, guestResourceAt } from './guest-resource.ts';

const NOTHING: Evaluated = { value: null, secret: false };

export async function readMetadata(
  session: Session,
  name: string,
  address: Address,
  showSecrets = true,
): Promise<Dict> {
  const { view, record } = await guestResourceAt(session, name, address);
  return metadataFor(view, record, showSecrets);
}

/**
 * A resource's metadata as its guest sees it: its `metadata` section as it evaluates now, and what its type
 * adds, such as a server's deployments. What a type adds holds credentials, so it counts as secret.
 */
export async function metadataFor(
  view: StackView,
  record: ResourceRecord,
  showSecrets: boolean,
): Promise<Dict> {
  const { value, secret } = await writtenMetadata(view, record.name, showSecrets);
  const written = isDict(value) ? value : EMPTY_DICT;
  const type = isExternal(record) ? undefined : objectTypeOf(record);
  const context = contextOf({ view, record }, [], written);
  const added = (await type?.guest?.metadata?.(context, instanceOf(type, record))) ?? EMPTY_DICT;
  const shown = (part: Dict, secrecy: Secrecy): Dict => maskedEntries(part, !showSecrets && secrecy);
  return new Map([...shown(written, secret), ...shown(added, true)]);
}

/**
 * Evaluates a resource's `metadata` section. Every guest polls, so the whole stack is read only to find the secrets
 * that must be masked.
 */
async function writtenMetadata(view: StackView, name: string, showSecrets: boolean): Promise<Evaluated> {
  const bare = (await view.scope())?.blueprint.resources.get(name);
  if (!bare?.hasMetadata) return NOTHING;
  if (showSecrets) {
    const value = await view.evaluateSparingly((resources) => bare.metadata(resources));
    return { value: value ?? null, secret: true };
  }
  const scope = await view.whole();
  const resource = scope?.blueprint.resources.get(name);
  return scope && resource ? scope.evaluate(() => resource.metadata(scope)) : NOTHING;
}
