heat_template_version: wallaby
description: A zone with two record sets. Model-written.
resources:
  zone:
    type: OS::Designate::Zone
    properties: {name: parity.example.org., email: dns@example.org, ttl: 600}
  mail:
    type: OS::Designate::RecordSet
    properties: {zone: {get_resource: zone}, name: parity.example.org., type: MX, records: [10 mail.example.com.]}
  www:
    type: OS::Designate::RecordSet
    properties: {zone: {get_resource: zone}, name: www, type: CNAME, ttl: 60, records: [example.com.]}
