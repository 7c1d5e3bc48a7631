classes:
  - cluster.demo.config
