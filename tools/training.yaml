# The build validates this too, so that the code for constraints and warnings is in the saved bytecode.
heat_template_version: 2013-05-23
parameters:
  name:
    type: string
    constraints: [{length: {min: 1}}, {allowed_pattern: '[a-z]+'}]
  size:
    type: number
    default: 1
    constraints: [{range: {min: 1}}, {allowed_values: [1, 2]}]
  unused: {type: comma_delimited_list, default: 'a,b'}
resources:
  port:
    type: OS::Neutron::Port
    properties: {network_id: {get_param: name}, fixed_ips: [{subnet_id: private}]}
  server:
    type: OS::Nova::Server
    properties: {image: cirros, flavor: m1.tiny, metadata: {size: {get_param: size}}, networks: [{port: {get_resource: port}}]}
outputs:
  address: {value: {get_attr: [server, first_address]}}
