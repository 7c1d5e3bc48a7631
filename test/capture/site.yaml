heat_template_version: 2018-08-31

description: Captured from the project demo.

parameters:
  external_network:
    type: string
    default: public
    constraints:
    - custom_constraint: neutron.network

  db_server_volume_image:
    type: string
    default: fedora
    constraints:
    - custom_constraint: glance.image

  web_server_image:
    type: string
    default: cirros
    constraints:
    - custom_constraint: glance.image

  db_server_flavor:
    type: string
    default: m1.small
    constraints:
    - custom_constraint: nova.flavor

  web_server_flavor:
    type: string
    default: m1.tiny
    constraints:
    - custom_constraint: nova.flavor

resources:
  site_lan_network:
    type: OS::Neutron::Net
    properties:
      name: Site LAN

  no_network:
    type: OS::Neutron::Net
    properties:
      name: 'no'

  edge:
    type: OS::Neutron::Router
    properties:
      name: edge
      external_gateway_info:
        network: {get_param: external_network}

  db_security_group:
    type: OS::Neutron::SecurityGroup
    properties:
      name: db
      description: The database
      rules:
      - remote_mode: remote_group_id

  web_security_group:
    type: OS::Neutron::SecurityGroup
    properties:
      name: web
      rules:
      - port_range_min: 443
        port_range_max: 443
        protocol: tcp

  edge_extra_route_set:
    type: OS::Neutron::ExtraRouteSet
    properties:
      router: {get_resource: edge}
      routes:
      - destination: 192.0.2.0/24
        nexthop: 10.9.0.9

  web_security_group_rule:
    type: OS::Neutron::SecurityGroupRule
    properties:
      security_group: {get_resource: web_security_group}
      port_range_min: 8080
      port_range_max: 8080
      remote_group: {get_resource: db_security_group}

  db_security_group_rule:
    type: OS::Neutron::SecurityGroupRule
    properties:
      security_group: {get_resource: db_security_group}
      port_range_min: 5432
      port_range_max: 5432
      remote_group: {get_resource: web_security_group}

  site_lan_subnet:
    type: OS::Neutron::Subnet
    properties:
      name: Site LAN
      network: {get_resource: site_lan_network}
      cidr: 10.9.0.0/24
      dns_nameservers:
      - 192.0.2.53

  no_subnet:
    type: OS::Neutron::Subnet
    properties:
      name: 'no'
      network: {get_resource: no_network}
      cidr: 10.9.1.0/24
      value_specs:
        description: 'Réseau: "B"

          #2'
      gateway_ip: null
      enable_dhcp: false

  db_port:
    type: OS::Neutron::Port
    properties:
      name: db
      network: {get_resource: site_lan_network}
      fixed_ips:
      - subnet: {get_resource: site_lan_subnet}
        ip_address: 10.9.0.129
      security_groups:
      - {get_resource: db_security_group}
      allowed_address_pairs:
      - ip_address: 10.9.0.250

  site_lan_subnet_router_interface:
    type: OS::Neutron::RouterInterface
    properties:
      router: {get_resource: edge}
      subnet: {get_resource: site_lan_subnet}

  front_floating_ip:
    type: OS::Neutron::FloatingIP
    properties:
      floating_network: {get_param: external_network}
      port_id: {get_attr: [front, vip_port_id]}

  web_server_floating_ip:
    type: OS::Neutron::FloatingIP
    properties:
      floating_network: {get_param: external_network}

  db_server_volume:
    type: OS::Cinder::Volume
    properties:
      size: 2
      image: {get_param: db_server_volume_image}

  data:
    type: OS::Cinder::Volume
    properties:
      name: data
      size: 3
      metadata:
        tier: gold

  spread:
    type: OS::Nova::ServerGroup
    properties:
      name: spread

  db_server:
    type: OS::Nova::Server
    properties:
      name: db
      block_device_mapping_v2:
      - volume_id: {get_resource: db_server_volume}
        boot_index: 0
        delete_on_termination: true
      flavor: {get_param: db_server_flavor}
      networks:
      - port: {get_resource: db_port}
      user_data_format: RAW

  web_server:
    type: OS::Nova::Server
    properties:
      name: web
      image: {get_param: web_server_image}
      flavor: {get_param: web_server_flavor}
      security_groups:
      - {get_resource: web_security_group}
      networks:
      - network: {get_resource: site_lan_network}
        fixed_ip: 10.9.0.128
        subnet: {get_resource: site_lan_subnet}
        floating_ip: {get_resource: web_server_floating_ip}
      scheduler_hints:
        group: {get_resource: spread}
      metadata:
        role: 'yes'
        v: '1.10'
      user_data_format: RAW

  data_volume_attachment:
    type: OS::Cinder::VolumeAttachment
    properties:
      instance_uuid: {get_resource: db_server}
      volume_id: {get_resource: data}
      mountpoint: /dev/sdb

  front:
    type: OS::Octavia::LoadBalancer
    properties:
      name: front
      provider: sandbox
      vip_address: 10.9.0.130
      vip_subnet: {get_resource: site_lan_subnet}

  web_pool:
    type: OS::Octavia::Pool
    properties:
      name: web
      lb_algorithm: ROUND_ROBIN
      loadbalancer: {get_resource: front}
      protocol: HTTP

  web_pool_health_monitor:
    type: OS::Octavia::HealthMonitor
    properties:
      pool: {get_resource: web_pool}
      type: HTTP
      delay: 5
      max_retries: 2
      timeout: 3

  http:
    type: OS::Octavia::Listener
    properties:
      name: http
      protocol_port: 80
      protocol: HTTP
      loadbalancer: {get_resource: front}
      default_pool: {get_resource: web_pool}

  web_pool_member:
    type: OS::Octavia::PoolMember
    properties:
      pool: {get_resource: web_pool}
      address: 10.9.0.128
      protocol_port: 8080
      subnet: {get_resource: site_lan_subnet}
