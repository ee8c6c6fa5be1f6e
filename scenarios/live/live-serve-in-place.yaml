about: An edit of the Serve config changes the answer without a new cluster or a lost request.
manifests: [manifests/code.yaml, manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving, configsSent: 1}
  - request: {to: rayservice/shop, contains: hello, within: 30s}
  - startTraffic: {to: rayservice/shop, rate: 20}
  - edit:
      object: rayservice/shop
      set:
        spec.serveConfigV2: |
          applications:
            - name: shop
              import_path: shop:app
              deployments: [{name: Shop, user_config: {greeting: welcome}}]
  - request: {to: rayservice/shop, contains: welcome, within: 1m}
  - wait: 10s
  - stopTraffic: {}
  - expect: {requests: {atLeast: 200}, lostRequests: 0, clustersCreated: 1, podsDeleted: 0, configsSent: 2}
