# /usr/share/hearth/docs/service-configuration.md lists every setting. To check this file:
#   runuser -u hearth -- hearth serve --config /etc/hearth/service.yaml --check-config
state_folder: /var/lib/hearth
host: 127.0.0.1

# cloud:
#   auth_url: https://keystone.example.org:5000/v3
#   region: RegionOne
# service_user:
#   name: hearth
#   project: service
#   password_file: /etc/hearth/password
