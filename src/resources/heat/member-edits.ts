import type { Dict } from '../../document/index.ts';
import { decodeValue, type StoredValue } from '../../state/index.ts';
import type { Member } from '../../template/index.ts';
import { digestsOf } from './members.ts';

/** Properties that a client gave one member, by updating the group's own stack. */
export interface MemberEdit {
  readonly properties: StoredValue;
  /** The digest of the group's definition of the member when the edit was first applied. */
  readonly over?: string | undefined;
}

/** By the member's name. */
export type MemberEdits = Readonly<Record<string, MemberEdit>>;

/** The data of a type that has `takesMemberEdits`. */
export interface WithMemberEdits {
  readonly edits?: MemberEdits | undefined;
}

/** Applies the edits, and gives those that still hold. An edit lasts until the group defines its member anew. */
export function applyEdits(
  defined: readonly Member[],
  given: MemberEdits | undefined,
): WithMemberEdits & { readonly members: readonly Member[] } {
  if (!given) return { members: defined };
  const edits = new Map<string, MemberEdit>();
  const members = defined.map((member) => {
    const edit = given[member.name];
    if (!edit) return member;
    const over = digestsOf(member.type, member.properties).digest;
    if ((edit.over ?? over) !== over) return member;
    edits.set(member.name, { ...edit, over });
    const properties = decodeValue(edit.properties) as Dict;
    return { ...member, properties, writtenProperties: properties };
  });
  return { members, edits: edits.size > 0 ? Object.fromEntries(edits) : undefined };
}

export function editsNote(edits: MemberEdits | undefined): string | undefined {
  const names = Object.keys(edits ?? {});
  return names.length > 0
    ? `these members keep the properties that an update of the group's own stack gave them: ${names.join(', ')}`
    : undefined;
}
