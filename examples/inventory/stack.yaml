heat_template_version: 2021-04-16

description: A network with an address for each of two web servers, and a password for their database.

parameters:
  cluster_domain:
    type: string
  cluster_cidr:
    type: string
  api_token:
    type: string
    hidden: true

resources:
  network:
    type: OS::Neutron::Net
    properties:
      name: {get_param: cluster_domain}

  subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: network}
      cidr: {get_param: cluster_cidr}

  web01:
    type: OS::Neutron::Port
    properties:
      network: {get_resource: network}
      fixed_ips:
        - subnet: {get_resource: subnet}

  web02:
    type: OS::Neutron::Port
    properties:
      network: {get_resource: network}
      fixed_ips:
        - subnet: {get_resource: subnet}

  database_password:
    type: OS::Heat::RandomString

outputs:
  web01_address:
    value: {get_attr: [web01, fixed_ips, 0, ip_address]}
  web02_address:
    value: {get_attr: [web02, fixed_ips, 0, ip_address]}
  database_password:
    value: {get_attr: [database_password, value]}
  monitor_url:
    value:
      str_replace:
        template: https://TOKEN@monitor.DOMAIN/
        params:
          TOKEN: {get_param: api_token}
          DOMAIN: {get_param: cluster_domain}
