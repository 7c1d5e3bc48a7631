heat_template_version: 2021-04-16
description: What the build deploys on the sandbox, to find the bytecode that is worth saving.

parameters:
  name: { type: string, default: sample }

resources:
  label:
    type: OS::Heat::Value
    properties:
      value: { get_param: name }
  network:
    type: OS::Neutron::Net
    properties:
      name: { get_attr: [label, value] }

outputs:
  network:
    value: { get_resource: network }
