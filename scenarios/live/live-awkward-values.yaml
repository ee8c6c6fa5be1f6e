about: Neither the kubelet nor the submitter's shell changes a value on its way to Ray.
manifests:
  - manifests/code.yaml
  - {file: manifests/cluster.yaml, set: {spec.workerGroupSpecs: null}}
  - file: manifests/guest.yaml
    set:
      spec.submissionMode: K8sJobMode
      spec.entrypoint: python /code/awkward.py
      spec.metadata.awkward: "it's \"q\" `id` $(id) $(PYTHONUNBUFFERED) $$ $$$ $HOME ${HOME} \\ 日本語\nline"
      spec.runtimeEnvYAML: |
        env_vars:
          AWKWARD: "it's \"q\" `id` $(id) $(PYTHONUNBUFFERED) $$ $$$ $HOME ${HOME} \\ 日本語\nline"
steps:
  - await: {object: rayjob/guest, status.endTime: {absent: false}}
  - expect: {object: rayjob/guest, status.jobStatus: SUCCEEDED}
