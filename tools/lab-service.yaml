# The service as Heat's own test suites expect it, on the lab. See lab-suite.sh.
port: 8004
cfn_port: 8000
public_url: http://127.0.0.1:8004
cfn_url: http://127.0.0.1:8000
cloud:
  auth_url: http://127.0.0.1:15000/v3
service_user: {name: heat, password: secret, project: service}
stack_domain: {name: heat, admin_user: heat_domain_admin, password: secret}
allow_abandon: true
allow_adopt: true
hidden_tags: [hidden]
fetch:
  allow: ["http://127.0.0.1:18080"]  # Some tests keep a nested template in the lab's Swift.
