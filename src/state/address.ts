/** Names a resource by the resources that lead to it from the root stack, such as `web/0/server`. */
export type Address = string & { readonly brand: 'Address' };

/** The address of the root stack itself. */
export const ROOT = '' as Address;

/** Makes an address of text from a user or from storage. It does not check that a resource is there. */
export function toAddress(text: string): Address {
  return text as Address;
}

export function childAddress(parent: Address, name: string): Address {
  return toAddress(parent === ROOT ? name : `${parent}/${name}`);
}

/** The address of the stack that holds the resource. */
export function parentAddress(address: Address): Address {
  return toAddress(address.slice(0, Math.max(0, address.lastIndexOf('/'))));
}

/** The names from the root stack down. */
export function namesIn(address: Address): string[] {
  return address === ROOT ? [] : address.split('/');
}

/** The addresses of the nested stacks around the resource, outermost first, and then its own. */
export function addressesDownTo(address: Address): Address[] {
  return address === ROOT ? [] : [...addressesDownTo(parentAddress(address)), address];
}

/** Whether `address` is `outer`, or is nested in it at any depth. */
export function isWithin(address: Address, outer: Address): boolean {
  return outer === ROOT || `${address}/`.startsWith(`${outer}/`);
}

/** A resource's change of address. All that is nested in the resource goes with it. */
export interface Move {
  readonly from: Address;
  readonly to: Address;
}

/**
 * Returns the address that a resource has after the move, which is unchanged if the move does not touch it.
 */
export function rebase(address: Address, { from, to }: Move): Address {
  return isWithin(address, from) ? toAddress(to + address.slice(from.length)) : address;
}
