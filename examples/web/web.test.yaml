# Run these with "hearth test". docs/testing.md explains the file.
cases:
  The site has a public address, and knows its database:
    expect:
      outputs:
        url: {$matches: '^http://[\d.]+/$'}
        database_address: {$matches: '^192\.168\.80\.'}
      objects:
        public_address: {port_id: {$id: web_port}}
        web: {user_data: {$contains: DATABASE_HOST=192.168.80.}}
        data: {size: 1, attachments: [{server_id: {$id: database}}]}
      counts: {server: 2, floatingip: 1}

  Only the listed ports are open:
    parameters: {open_ports: [443]}
    expect:
      objects:
        web_access:
          security_group_rules:
            $contains: {direction: ingress, protocol: tcp, port_range_min: 443, port_range_max: 443}
            $length: 3 # with the two that let everything out
        web_port: {security_groups: {$contains: {$id: web_access}}}

  Changing the flavor replaces nothing:
    updates:
      - {parameters: {flavor: m1.small}, expect: {plan: {replace: []}}}

  The volume grows in place:
    updates:
      - parameters: {volume_size: 5}
        expect:
          plan: {update: [data], replace: [], lose_data: []}
          objects: {data: {size: 5}}

  An empty volume is refused:
    parameters: {volume_size: 0}
    expect:
      error: {code: bad-parameter, message: volume_size}
      counts: {server: 0}
