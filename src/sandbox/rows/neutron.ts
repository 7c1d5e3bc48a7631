/** What every Neutron object has. Rows use the API's own names. */
export interface Standard {
  readonly id: string;
  readonly project_id: string;
  readonly tenant_id: string;
  readonly description: string | null;
  readonly tags: readonly string[];
  readonly created_at: string;
  readonly updated_at: string;
  readonly revision_number: number;
}

export interface Network extends Standard {
  readonly name: string;
  readonly shared: boolean;
  readonly 'router:external': boolean;
  readonly port_security_enabled: boolean;
}

export interface Pool {
  readonly start: string;
  readonly end: string;
}

export interface Subnet extends Standard {
  readonly name: string;
  readonly network_id: string;
  readonly ip_version: number;
  readonly cidr: string;
  readonly gateway_ip: string | null;
  readonly enable_dhcp: boolean;
  readonly allocation_pools: readonly Pool[];
  readonly ipv6_ra_mode: string | null;
  readonly ipv6_address_mode: string | null;
}

export interface FixedIp {
  readonly subnet_id: string;
  readonly ip_address: string;
}

export interface DhcpOption {
  readonly opt_name: string;
  readonly opt_value: string | null;
  readonly ip_version?: number;
}

export interface Port extends Standard {
  readonly name: string;
  readonly network_id: string;
  readonly mac_address: string;
  readonly admin_state_up: boolean;
  readonly status: 'ACTIVE' | 'DOWN';
  readonly device_id: string;
  readonly device_owner: string;
  readonly fixed_ips: readonly FixedIp[];
  readonly port_security_enabled: boolean;
  readonly security_groups: readonly string[];
  readonly allowed_address_pairs: readonly { readonly ip_address: string; readonly mac_address?: string }[];
  readonly extra_dhcp_opts: readonly DhcpOption[];
  readonly dns_name: string;
  readonly ip_allocation: string;
  readonly 'binding:vnic_type': string;
}

export interface Router extends Standard {
  readonly name: string;
  readonly gateway: { readonly port_id: string; readonly enable_snat: boolean } | null;
  readonly routes: readonly { readonly destination: string; readonly nexthop: string }[];
}

export interface SubPort {
  readonly port_id: string;
  readonly segmentation_type: string;
  readonly segmentation_id: number;
}

export interface Trunk extends Standard {
  readonly name: string;
  readonly port_id: string;
  readonly admin_state_up: boolean;
  readonly sub_ports: readonly SubPort[];
}

export interface FloatingIp extends Standard {
  readonly floating_network_id: string;
  readonly floating_ip_address: string;
  readonly port_id: string | null;
  readonly fixed_ip_address: string | null;
  readonly router_id: string | null;
  /** The subnet of the fixed address. The API does not show this field. */
  readonly fixed_subnet_id: string | null;
}

export interface SecurityGroup extends Standard {
  readonly name: string;
  readonly stateful: boolean;
}

export interface Rule extends Standard {
  readonly security_group_id: string;
  readonly direction: string;
  readonly ethertype: string;
  readonly protocol: string | null;
  readonly port_range_min: number | null;
  readonly port_range_max: number | null;
  readonly remote_ip_prefix: string | null;
  readonly remote_group_id: string | null;
}

export const ROUTER_INTERFACE = 'network:router_interface';
export const ROUTER_GATEWAY = 'network:router_gateway';
export const FLOATING_IP = 'network:floatingip';
