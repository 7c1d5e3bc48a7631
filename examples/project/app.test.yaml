# In the project, the stack "network" gives these two. Here they name one of the sandbox's own networks.
parameters: {network: heat-net, subnet: heat-subnet}

cases:
  Each server has an address:
    parameters: {count: 2}
    expect:
      outputs:
        addresses: [{$matches: '^10\.0\.5\.'}, {$matches: '^10\.0\.5\.'}]

  Changing the count leaves the other servers alone:
    updates:
      - parameters: {count: 3}
        expect:
          plan: {create: [servers/1, servers/2], replace: [], delete: []}
          counts: {server: 3}
      - parameters: {count: 2}
        expect:
          plan: {create: [], replace: [], delete: [servers/2]}
