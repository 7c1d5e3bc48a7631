import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

/** An address, with or without a prefix length, as Neutron writes it. Other text is left alone. */
export function canonicalAddress(text: string): string {
  const [address = '', ...length] = text.split('/');
  return isIP(address) === 6 ? [formatAddress(ipaddr.parse(address)), ...length].join('/') : text;
}

/** A CIDR with its host bits cleared, as Neutron stores a subnet's. */
export function canonicalCidr(text: string): string {
  const block = parseBlock(text);
  return block ? `${addressAt(block.first, block.bits)}/${text.split('/')[1]}` : text;
}

export function canonicalMac(text: string): string {
  const groups = text.toLowerCase().split(/[:.-]/);
  const digits = groups.map((group) => group.padStart(12 / groups.length, '0')).join('');
  return /^[\da-f]{12}$/.test(digits) && text ? digits.replace(/..(?!$)/g, '$&:') : text;
}

/** The addresses of a CIDR, as numbers. */
export interface Block {
  readonly bits: 32 | 128;
  readonly first: bigint;
  readonly last: bigint;
}

export function parseBlock(cidr: string): Block | undefined {
  const [address = '', length = ''] = cidr.split('/');
  const bits = isIP(address) === 4 ? 32 : 128;
  if (!isIP(address) || !/^\d+$/.test(length) || Number(length) > bits) return undefined;
  const hostMask = (1n << BigInt(bits - Number(length))) - 1n;
  return { bits, first: numberOf(address) & ~hostMask, last: numberOf(address) | hostMask };
}

/**
 * Whether `outer` has every address of `inner`. Text that is not a CIDR, or is not known yet, counts as
 * covered.
 */
export function covers(outer: readonly string[], inner: readonly string[]): boolean {
  const blocks = outer
    .flatMap((cidr) => parseBlock(cidr) ?? [])
    .sort((left, right) => Number(left.first - right.first));
  if (blocks.length < outer.length) return true;
  return inner
    .flatMap((cidr) => parseBlock(cidr) ?? [])
    .every(({ first, last }) => {
      let next = first;
      for (const block of blocks) if (block.first <= next && block.last >= next) next = block.last + 1n;
      return next > last;
    });
}

export function numberOf(address: string): bigint {
  return BigInt(`0x${Buffer.from(ipaddr.parse(address).toByteArray()).toString('hex')}`);
}

export function addressAt(number: bigint, bits: Block['bits']): string {
  return formatAddress(
    ipaddr.fromByteArray([...Buffer.from(number.toString(16).padStart(bits / 4, '0'), 'hex')]),
  );
}

function formatAddress(address: ipaddr.IPv4 | ipaddr.IPv6): string {
  if (address instanceof ipaddr.IPv4) return address.toString();
  return address.isIPv4MappedAddress() ? `::ffff:${address.toIPv4Address()}` : address.toRFC5952String();
}
