classes:
  - service.nginx
  - cluster.demo
parameters:
  ansible_host: ${_param:single_address}
  site:
    peers:
      - ${_param:web01_address}
      - ${_param:web02_address}
    api_token: ${_param:api_token}
    monitor_url: ${_param:monitor_url}
    database_password: ${_param:database_password}
