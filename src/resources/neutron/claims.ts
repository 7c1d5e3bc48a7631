/** The keys of the claims that more than one type can make. */
export const claimKey = {
  address: (address: string, network: string): string => `address ${address} on network ${network}`,
  mac: (mac: string, network: string): string => `MAC address ${mac} on network ${network}`,
  /** The use of a port by a server or a router. */
  port: (port: string): string => `port ${port}`,
  /** Where a floating IP points. */
  association: (floatingIp: string): string => `association of floating IP ${floatingIp}`,
  /** A port can have one from each external network, but an association does not say which network. */
  floatingIpOfPort: (port: string, address: string | undefined): string =>
    `floating IP of ${address ? `address ${address} of ` : ''}port ${port}`,
};
