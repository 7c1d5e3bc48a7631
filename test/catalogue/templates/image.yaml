heat_template_version: wallaby
description: An image from a URL on the lab. Model-written.
parameters:
  location: {type: string}
resources:
  image:
    type: OS::Glance::WebImage
    properties:
      name: parity
      location: {get_param: location}
      disk_format: raw
      container_format: bare
      min_ram: 64
      tags: [red]
      extra_properties: {hw_disk_bus: scsi}
