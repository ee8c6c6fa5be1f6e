about: A cluster that KubeRay kept suspended after the flag was removed is reported, and resumes at the next edit.
manifests:
  - file: ../manifests/cluster.yaml
    set: {spec.suspend: true}
steps:
  - await: {object: raycluster/demo, status.state: suspended}
  - stopOperator: {}
  - edit: {object: raycluster/demo, set: {spec.suspend: null}}
  - leftByKubeRay: {}
  - startOperator: {}
  - await: {object: raycluster/demo, "status.conditions[UpToDate].message": {contains: KubeRay left}, within: 10s}
  - expect: {podsCreated: 0, for: 2m}
  - edit: {object: raycluster/demo, set: {spec.suspend: false}}
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
