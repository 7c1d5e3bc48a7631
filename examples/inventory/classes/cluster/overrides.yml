# What the cloud chose. "hearth up --write-outputs cluster.overrides" fills this in.
