about: A submitter whose image cannot be pulled is named as the obstacle.
world:
  images: [{name: private, pullFails: true}]
manifests:
  - file: ../manifests/job.yaml
    set: {spec.submitterPodTemplate: {spec: {containers: [{name: submit, image: private}]}}}
steps:
  - await: {object: rayjob/train, "status.conditions[Running].reason": ImagePullFailed, "status.conditions[Running].message": {contains: private}, within: 2m}
