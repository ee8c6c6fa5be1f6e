about: With the proxy on the head only, workers are ready and get no traffic.
manifests:
  - file: ../manifests/service.yaml
    set: {spec.serveConfigV2: "{proxy_location: HeadOnly, applications: [{name: shop, import_path: 'shop_v1:app'}]}"}
steps:
  - await: {object: rayservice/shop, status.reason: Serving, status.numServeEndpoints: 1}
  - await: {pods: {of: rayservice/shop, role: worker}, ready: 1, "metadata.labels[ray.io/serve]": "false", within: 1m}
