cases:
  The outputs name the network and its subnet:
    expect:
      outputs:
        id: {$id: network}
        subnet: {$id: subnet}
      objects:
        subnet: {cidr: 192.168.81.0/24, network_id: {$id: network}}
