classes:
  - cluster.demo
parameters:
  reclass:
    storage:
      node:
        web:
          name: web<<count>>
          domain: ${_param:cluster_domain}
          classes:
            - cluster.demo.web
          repeat:
            count: 2
            digits: 2
            params:
              single_address:
                value: web<<count>>_address
                digits: 2
                interpolate: true
