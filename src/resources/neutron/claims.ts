import type { Claim, HeldAddress, Impact } from '../kit/index.ts';
import { parseBlock } from './addresses.ts';
import type { Port } from './api.ts';

/** The keys of the claims that more than one type can make. */
export const claimKey = {
  /** A claim to an address or a MAC address also needs a `place`: its network, its subnet or both. */
  address: (address: string): string => `address ${address}`,
  mac: (mac: string): string => `MAC address ${mac}`,
  /** The use of a port by a server or a router. */
  port: (port: string): string => `port ${port}`,
  /** Where a floating IP points. */
  association: (floatingIp: string): string => `association of floating IP ${floatingIp}`,
  /**
   * A port's floating IP. A port can have one from each external network, but an association does not say
   * which network.
   */
  floatingIpOfPort: (port: string, address: string | undefined): string =>
    `floating IP of ${address ? `address ${address} of ` : ''}port ${port}`,
  floatingIpOfServer: (server: string): string => `floating IP of server ${server}`,
  gatewayAddress: (subnet: string): string => `gateway address of subnet ${subnet}`,
};

export function heldAddress(address: string): HeldAddress {
  return { address, claim: claimKey.address(address) };
}

/** The `impact` of an object whose `field` is an address that it keeps for as long as it exists. */
export function addressImpact<Live>(field: keyof Live): Impact<unknown, Live, unknown> {
  return {
    addressesLost(_context, _self, live, after) {
      const address = live[field];
      return !after && typeof address === 'string' ? [heldAddress(address)] : [];
    },
  };
}

/** The addresses that a port has now. */
export function addressClaims({
  network_id,
  fixed_ips,
}: Pick<Port, 'network_id' | 'fixed_ips'>): Claim<never>[] {
  return fixed_ips.map(({ ip_address, subnet_id }) => ({
    key: claimKey.address(ip_address),
    place: { network: network_id, subnet: subnet_id },
  }));
}

/** The claim to a subnet's range: the subnets of one network cannot overlap. */
export function rangeClaims(
  network: string | undefined,
  cidr: string | undefined,
): Pick<Claim<never>, 'key' | 'range'>[] {
  if (!cidr) return [];
  const block = parseBlock(cidr);
  return [
    { key: `a range of addresses on network ${network}`, ...(block && { range: [block.first, block.last] }) },
  ];
}
