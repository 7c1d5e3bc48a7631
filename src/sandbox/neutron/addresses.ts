import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { type Check, invalid, matching } from '../core/checks.ts';

/** A run of addresses, both ends included. */
export interface Range {
  readonly version: number;
  readonly first: bigint;
  readonly last: bigint;
}

export interface Block extends Range {
  readonly prefix: number;
}

export function versionOf(address: string): number {
  return address.includes(':') ? 6 : 4;
}

export function toNumber(address: string): bigint {
  return BigInt(`0x${Buffer.from(ipaddr.parse(address).toByteArray()).toString('hex')}`);
}

export function toAddress(number: bigint, version: number): string {
  const bytes = Buffer.from(number.toString(16).padStart(version === 4 ? 8 : 32, '0'), 'hex');
  return ipaddr.fromByteArray([...bytes]).toString();
}

export function toBlock(cidr: string): Block {
  const [address = '', length] = cidr.split('/');
  const version = versionOf(address);
  const prefix = Number(length);
  const hosts = (1n << BigInt((version === 4 ? 32 : 128) - prefix)) - 1n;
  const first = toNumber(address) & ~hosts;
  return { version, prefix, first, last: first | hosts };
}

/** The CIDR with its host bits cleared. */
export function networkOf(cidr: string): string {
  const { first, version, prefix } = toBlock(cidr);
  return `${toAddress(first, version)}/${prefix}`;
}

/** The addresses of a block that a port can have. */
export function hostsOf(block: Block): Range {
  if (block.last - block.first < 2n) return block;
  return {
    version: block.version,
    first: block.first + 1n,
    last: block.last - (block.version === 4 ? 1n : 0n),
  };
}

export function contains(range: Range, address: string): boolean {
  const number = toNumber(address);
  return versionOf(address) === range.version && range.first <= number && number <= range.last;
}

export function overlap(a: Range, b: Range): boolean {
  return a.version === b.version && a.first <= b.last && b.first <= a.last;
}

/** The address that a MAC address takes in a /64, by EUI-64. */
export function autoAddress(block: Block, mac: string): string {
  const digits = mac.replace(/[:-]/g, '');
  const identifier = BigInt(`0x${digits.slice(0, 6)}fffe${digits.slice(6)}`) ^ (2n << 56n);
  return toAddress(block.first | identifier, 6);
}

export const address: Check<string> = (value, field) =>
  typeof value === 'string' && isIP(value)
    ? ipaddr.parse(value).toString()
    : invalid(field, `'${value}' is not an IP address`);

/** Checks a CIDR and normalises its spelling, keeping any host bits. A bare address is a one-address prefix. */
export const prefix: Check<string> = (value, field) => {
  const [host = '', length, ...rest] = String(value).split('/');
  const most = versionOf(host) === 4 ? 32 : 128;
  const fits = length === undefined || (/^\d+$/.test(length) && Number(length) <= most);
  if (!isIP(host) || !fits || rest.length > 0) invalid(field, `'${value}' is not a CIDR`);
  return `${address(host, field)}/${length ?? most}`;
};

export const macAddress = matching(/^[0-9a-f]{2}([:-][0-9a-f]{2}){5}$/i, 'a MAC address');
