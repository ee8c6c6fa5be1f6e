apiVersion: v2
name: raykeeper
description: A Kubernetes operator for Ray that replaces KubeRay in place
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
keywords: [ray, kuberay, operator]
