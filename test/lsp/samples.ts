export const PROJECT = {
  'hearth.yaml': `stacks:
  site:
    template: site.yaml # the only one
    environments: [env.yaml]
    parameters:
      size: small

  edge:
    template: parts/web.yaml
    parameters_from_stacks:
      flavor: site/address
`,
  'env.yaml': `resource_registry:
  My::Web: parts/web.yaml
  resources:
    net:
      restricted_actions: replace
parameter_defaults:
  flavor: m1.small
`,
  'site.yaml': `heat_template_version: 2018-08-31
parameters:
  size:
    type: string
    description: How big it is.
    constraints:
      - allowed_values: [small, large]
  password: {type: string, hidden: true, default: hunter2-secret}
conditions:
  is_large: {equals: [{get_param: size}, large]}
resources:
  net:
    type: OS::Neutron::Net
    properties:
      name: {get_param: password}
  port:
    type: OS::Neutron::Port
    condition: is_large
    depends_on: [net]
    properties:
      network: {get_resource: net}
  front:
    type: My::Web
    properties:
      flavor: {get_param: size}
  workers:
    type: OS::Heat::ResourceGroup
    properties:
      count: 2
      resource_def:
        type: parts/web.yaml
        properties: {flavor: m1.tiny}
outputs:
  address:
    value: {get_attr: [front, ip]}
  all:
    value: [{get_attr: [workers, ip]}, {get_attr: [front, resource.server.name]}]
`,
  'parts/web.yaml': `heat_template_version: 2014-10-16
parameters:
  flavor: {type: string}
resources:
  server:
    type: OS::Nova::Server
    properties:
      image: debian
      flavor: {get_param: flavor}
      user_data: hello
outputs:
  ip:
    description: Its first address.
    value: {get_attr: [server, networks, private, 0]}
`,
};

export const MODEL = {
  'nodes/web01.yml': `classes:
  - role.web
parameters:
  _param:
    port: 8080
`,
  'nodes/web02.yml': `classes:
  - role.web
`,
  'classes/base.yml': `parameters:
  _param:
    port: 80
    domain: example.test
    db_password: hunter2-secret
`,
  'classes/role/web.yml': `classes:
  - base
parameters:
  nginx:
    listen: \${_param:domain}:\${_param:port}
    login: admin/\${_param:db_password}
`,
};
