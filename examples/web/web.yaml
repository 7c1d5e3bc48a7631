heat_template_version: 2021-04-16

description: A web server with a public address, and a database server with a volume.

parameters:
  image:
    type: string
    default: cirros
    constraints:
      - custom_constraint: glance.image
  flavor:
    type: string
    default: m1.tiny
    constraints:
      - custom_constraint: nova.flavor
  public_network:
    type: string
    default: public
  open_ports:
    type: comma_delimited_list
    default: 80,443
  volume_size:
    type: number
    description: In GiB.
    default: 1
    constraints:
      - range: {min: 1}

resources:
  network:
    type: OS::Neutron::Net

  subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: network}
      cidr: 192.168.80.0/24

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
        repeat:
          for_each:
            <%port%>: {get_param: open_ports}
          template:
            protocol: tcp
            port_range_min: <%port%>
            port_range_max: <%port%>

  database:
    type: OS::Nova::Server
    properties:
      image: {get_param: image}
      flavor: {get_param: flavor}
      networks:
        - network: {get_resource: network}

  data:
    type: OS::Cinder::Volume
    properties:
      size: {get_param: volume_size}

  data_attachment:
    type: OS::Cinder::VolumeAttachment
    properties:
      instance_uuid: {get_resource: database}
      volume_id: {get_resource: data}

  web_port:
    type: OS::Neutron::Port
    properties:
      network: {get_resource: network}
      security_groups:
        - default
        - {get_resource: web_access}

  web:
    type: OS::Nova::Server
    properties:
      image: {get_param: image}
      flavor: {get_param: flavor}
      networks:
        - port: {get_resource: web_port}
      user_data_format: RAW
      user_data:
        str_replace:
          template: {get_file: boot.sh}
          params:
            <%database%>: {get_attr: [database, networks, {get_resource: network}, 0]}

  public_address:
    type: OS::Neutron::FloatingIP
    properties:
      floating_network: {get_param: public_network}
      port_id: {get_resource: web_port}

outputs:
  url:
    description: Where the site answers.
    value:
      list_join: ['', ['http://', {get_attr: [public_address, floating_ip_address]}, /]]
  database_address:
    value: {get_attr: [database, networks, {get_resource: network}, 0]}
