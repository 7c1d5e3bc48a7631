import { addressAt, type Block, numberOf } from './addresses.ts';

// The gateway and pools that Neutron works out for a new subnet, but not for an updated one.

export function defaultGateway({ first, bits }: Block): string {
  return addressAt(bits === 32 ? first + 1n : first, bits);
}

/** Every host address but the gateway's. */
export function defaultPools(block: Block, gateway: string | null): { start: string; end: string }[] {
  const { bits } = block;
  const single = block.first === block.last;
  const first = single ? block.first : block.first + 1n;
  const last = single || bits === 128 ? block.last : block.last - 1n;
  const gap = gateway === null || single ? undefined : numberOf(gateway);
  const ranges: [bigint, bigint][] =
    gap !== undefined && gap >= first && gap <= last
      ? [
          [first, gap - 1n],
          [gap + 1n, last],
        ]
      : [[first, last]];
  return ranges
    .filter(([start, end]) => start <= end)
    .map(([start, end]) => ({ start: addressAt(start, bits), end: addressAt(end, bits) }));
}

/** Whether ports give themselves an address on the subnet, unasked. */
export function isSelfConfigured(ipv6AddressMode: string | null | undefined): boolean {
  return ipv6AddressMode === 'slaac' || ipv6AddressMode === 'dhcpv6-stateless';
}
