heat_template_version: 2021-04-16

description: A private network, for other stacks to use.

resources:
  network:
    type: OS::Neutron::Net

  subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: network}
      cidr: 192.168.81.0/24

outputs:
  id:
    value: {get_resource: network}
  subnet:
    value: {get_resource: subnet}
