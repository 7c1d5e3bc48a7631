parameters:
  _param:
    cluster_domain: demo.local
    cluster_cidr: 192.168.91.0/24
    http_port: 80
