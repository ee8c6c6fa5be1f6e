{{- /* Roles for an administrator to bind to users. The operator does not use them. */}}
{{- if and .Values.rbacEnable (not .Values.singleNamespaceInstall) (ne (toJson .Values.userRoles) "false") }}
{{- range $kind := list "rayjob" "rayservice" "raycronjob" }}
{{- range $role, $verbs := dict "viewer" "get, list, watch" "editor" "get, list, watch, create, update, patch, delete" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $kind }}-{{ $role }}-role
  labels: {{- include "raykeeper.labels" $ | nindent 4 }}
rules:
  - apiGroups: [ray.io]
    resources: [{{ $kind }}s]
    verbs: [{{ $verbs }}]
  - apiGroups: [ray.io]
    resources: [{{ $kind }}s/status]
    verbs: [get]
{{- end }}
{{- end }}
{{- end }}
