import type {
  FloatingIp,
  Network,
  Port,
  Router,
  Rule,
  SecurityGroup,
  Subnet,
  Trunk,
} from '../rows/neutron.ts';
import type { Kind } from './collection.ts';

export const NETWORK: Kind<Network> = {
  key: 'network',
  title: 'Network',
  table: (world) => world.networks,
  isPublic: (_, network) => network.shared || network['router:external'],
};

export const SUBNET: Kind<Subnet> = {
  key: 'subnet',
  title: 'Subnet',
  table: (world) => world.subnets,
  isPublic: (world, subnet) => world.networks.at(subnet.network_id).shared,
};

export const PORT: Kind<Port> = { key: 'port', title: 'Port', table: (world) => world.ports };

export const ROUTER: Kind<Router> = { key: 'router', title: 'Router', table: (world) => world.routers };

export const TRUNK: Kind<Trunk> = { key: 'trunk', title: 'Trunk', table: (world) => world.trunks };

export const FLOATING: Kind<FloatingIp> = {
  key: 'floatingip',
  title: 'FloatingIP',
  table: (world) => world.floatingIps,
};

export const GROUP: Kind<SecurityGroup> = {
  key: 'security_group',
  title: 'SecurityGroup',
  table: (world) => world.securityGroups,
};

export const RULE: Kind<Rule> = {
  key: 'security_group_rule',
  title: 'SecurityGroupRule',
  table: (world) => world.securityRules,
};
