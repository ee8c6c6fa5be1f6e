{{- if .Values.rbacEnable }}
{{- $fullname := include "raykeeper.fullname" . -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $fullname }}-leader-election
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "raykeeper.labels" . | nindent 4 }}
{{- $rules := (.Files.Get "files/rules.yaml" | fromYaml).leaderElection }}
{{- range $rule := $rules }}
{{- if and $rule.resourceNames ($.Values.shard).name }}
{{- $_ := set $rule "resourceNames" (append $rule.resourceNames (print "ray-operator-leader-" $.Values.shard.name)) }}
{{- end }}
{{- end }}
rules: {{- $rules | toYaml | nindent 2 }}
---
{{ include "raykeeper.binding" (dict "root" . "kind" "Role" "name" (print $fullname "-leader-election") "namespace" .Release.Namespace) }}
{{- if not .Values.singleNamespaceInstall }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $fullname }}
  labels: {{- include "raykeeper.labels" . | nindent 4 }}
rules: {{- include "raykeeper.rules" . | nindent 2 }}
---
{{ include "raykeeper.binding" (dict "root" . "kind" "ClusterRole" "name" $fullname) }}
{{- else if .Values.crNamespacedRbacEnable }}
{{- range include "raykeeper.namespaces" . | splitList "," }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $fullname }}
  namespace: {{ . | quote }}
  labels: {{- include "raykeeper.labels" $ | nindent 4 }}
rules: {{- include "raykeeper.rules" $ | nindent 2 }}
---
{{ include "raykeeper.binding" (dict "root" $ "kind" "Role" "name" $fullname "namespace" .) }}
{{- end }}
{{- end }}
{{- end }}
