# Run these with the plug-in: HEARTH_PLUGINS=$PWD/snapshot.mjs hearth test
cases:
  The snapshot is of the volume:
    expect:
      outputs: {size: 1, snapshot_id: {$id: snapshot}}
      objects:
        snapshot: {name: first, volume_id: {$id: volume}}

  A new label keeps the snapshot:
    updates:
      - parameters: {label: second}
        expect:
          plan: {update: [snapshot], replace: []}
          objects: {snapshot: {name: second}}
