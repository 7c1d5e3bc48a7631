applications:
  - nginx
parameters:
  _param:
    http_port: 8080
  nginx:
    listen: ${_param:single_address}:${_param:http_port}
    server_name: ${_reclass_:name:full}
