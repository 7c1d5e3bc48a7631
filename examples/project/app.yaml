heat_template_version: 2021-04-16

description: Servers on a network that another stack has made.

parameters:
  network:
    type: string
  subnet:
    type: string
  count:
    type: number
    default: 1
  image:
    type: string
    default: cirros
  flavor:
    type: string
    default: m1.tiny

resources:
  servers:
    type: OS::Heat::ResourceGroup
    properties:
      count: {get_param: count}
      resource_def:
        type: OS::Nova::Server
        properties:
          image: {get_param: image}
          flavor: {get_param: flavor}
          networks:
            - network: {get_param: network}
              subnet: {get_param: subnet}

outputs:
  addresses:
    value: {get_attr: [servers, networks, {get_param: network}, 0]}
