stacks:
  network:
    template: network.yaml
  app:
    template: app.yaml
    parameters_from_stacks:
      network: network/id
      subnet: network/subnet

targets:
  staging:
    prefix: staging-
  production:
    prefix: production-
    stacks:
      app:
        parameters:
          count: 3

default_target: staging
