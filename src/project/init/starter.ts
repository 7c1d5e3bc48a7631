const TEMPLATE = `heat_template_version: 2021-04-16

description: A web server with a public address, on a network of its own.

# The defaults are the sandbox's names. Give your cloud's in hearth.yaml.
parameters:
  image:
    type: string
    default: cirros
  flavor:
    type: string
    default: m1.tiny
  public_network:
    type: string
    default: public

resources:
  network:
    type: OS::Neutron::Net

  subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: network}
      cidr: 192.168.10.0/24

  router:
    type: OS::Neutron::Router
    properties:
      external_gateway_info:
        network: {get_param: public_network}

  router_interface:
    type: OS::Neutron::RouterInterface
    properties:
      router: {get_resource: router}
      subnet: {get_resource: subnet}

  web_access:
    type: OS::Neutron::SecurityGroup
    properties:
      rules:
        - {protocol: tcp, port_range_min: 80, port_range_max: 80}

  port:
    type: OS::Neutron::Port
    properties:
      network: {get_resource: network}
      security_groups:
        - {get_resource: web_access}

  server:
    type: OS::Nova::Server
    properties:
      image: {get_param: image}
      flavor: {get_param: flavor}
      networks:
        - port: {get_resource: port}

  public_address:
    type: OS::Neutron::FloatingIP
    depends_on: router_interface
    properties:
      floating_network: {get_param: public_network}
      port_id: {get_resource: port}

outputs:
  address:
    description: The server's public address.
    value: {get_attr: [public_address, floating_ip_address]}
`;

const TEST = `# "hearth test" runs each case on a sandbox of its own.
cases:
  The server has a public address:
    expect:
      counts: {server: 1, floatingip: 1}
      outputs:
        address: {$matches: '^[\\d.]+$'}

  Changing the flavor replaces nothing:
    updates:
      - parameters: {flavor: m1.small}
        expect:
          plan: {update: [server], replace: []}
`;

/** The files of a new project, by name. */
export const STARTER_FILES = { 'web.yaml': TEMPLATE, 'web.test.yaml': TEST };

/** What production has differently in a new project. */
export const STARTER_PRODUCTION = { web: { parameters: { flavor: 'm1.small' } } };
