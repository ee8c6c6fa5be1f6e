about: A shared cluster records an earlier memory kill when a job selects it, and not at some later restart of the operator.
manifests:
  - file: ../manifests/cluster.yaml
steps:
  - await: {object: raycluster/demo, status.state: ready}
  - exhaustMemory: {of: raycluster/demo, role: head}
  - wait: 90s
  - apply:
      - file: ../manifests/shared-job.yaml
        set: {spec.suspend: true}
  - await: {object: raycluster/demo, "metadata.annotations[raykeeper.io/mishaps]": {contains: OutOfMemory}, within: 10s}
