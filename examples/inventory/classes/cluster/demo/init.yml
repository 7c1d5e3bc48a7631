classes:
  - cluster.demo.defaults
  # Last, so that it beats the defaults.
  - cluster.overrides
