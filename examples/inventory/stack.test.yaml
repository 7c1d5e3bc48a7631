# When the stack is deployed, a node of the model gives these.
parameters: {cluster_domain: demo.local, cluster_cidr: 10.40.0.0/24, api_token: made-up-token}

cases:
  The web servers' addresses are in the cluster's range:
    expect:
      outputs:
        web01_address: {$matches: '^10\.40\.0\.'}
        web02_address: {$matches: '^10\.40\.0\.'}
        monitor_url: https://made-up-token@monitor.demo.local/

  A new domain keeps the addresses and the password:
    updates:
      - parameters: {cluster_domain: other.local}
        expect:
          plan: {update: [network], replace: []}
