{{- define "raykeeper.name" -}}
{{ .Values.nameOverride | default .Chart.Name | trunc 63 | trimSuffix "-" }}
{{- end }}

{{/* What sets the names of a shard's objects apart from those of other releases. */}}
{{- define "raykeeper.shardSuffix" -}}
{{- with .Values.shard }}
{{- if and .selector (not .name) }}{{ fail "shard.selector needs shard.name" }}{{ end }}
{{- with .name }}-{{ . }}{{ end }}
{{- end }}
{{- end }}

{{- define "raykeeper.fullname" -}}
{{- $suffix := include "raykeeper.shardSuffix" . }}
{{- $name := include "raykeeper.name" . }}
{{- $joined := ternary .Release.Name (printf "%s-%s" .Release.Name $name) (contains $name .Release.Name) }}
{{- .Values.fullnameOverride | default $joined | trunc (int (sub 63 (len $suffix))) | trimSuffix "-" }}{{ $suffix }}
{{- end }}

{{- define "raykeeper.serviceAccount" -}}
{{- $account := .Values.serviceAccount | default dict }}
{{- $account.name | default (ternary "default" (include "raykeeper.fullname" .) (not $account.create)) }}
{{- if and $account.create $account.name }}{{ include "raykeeper.shardSuffix" . }}{{ end }}
{{- end }}

{{- define "raykeeper.selector" -}}
app.kubernetes.io/name: {{ include "raykeeper.name" . | quote }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "raykeeper.labels" -}}
{{ include "raykeeper.selector" . }}
app.kubernetes.io/component: {{ .Values.componentOverride | default .Chart.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* The watched namespaces, joined with commas. Empty for all. */}}
{{- define "raykeeper.namespaces" -}}
{{- if .Values.watchNamespace }}{{ .Values.watchNamespace | uniq | join "," }}
{{- else if .Values.singleNamespaceInstall }}{{ .Release.Namespace }}
{{- end }}
{{- end }}

{{/* The next four are "true" or empty. This one takes the root and the name of a gate that is off by default. */}}
{{- define "raykeeper.gate" -}}
{{- $on := false }}
{{- range .root.Values.featureGates }}{{ if eq .name $.name }}{{ $on = .enabled }}{{ end }}{{ end }}
{{- if $on }}true{{ end }}
{{- end }}

{{- define "raykeeper.webhooks" -}}
{{- if or (.Values.webhook).enabled (.Values.webhooks).enabled }}true{{ end }}
{{- end }}

{{- define "raykeeper.deliversNodeLabels" -}}
{{- if and (include "raykeeper.webhooks" .) (include "raykeeper.gate" (dict "root" . "name" "NodeLabelDelivery")) }}
{{- if .Values.singleNamespaceInstall }}
{{- fail "the gate NodeLabelDelivery reads Nodes, which singleNamespaceInstall does not allow" }}
{{- end -}}
true
{{- end }}
{{- end }}

{{- define "raykeeper.forwardsNodeEvents" -}}
{{- if and (.Values.nodeEventForwarder).enabled (include "raykeeper.gate" (dict "root" . "name" "RayNodeEventForwarder")) }}
{{- if .Values.singleNamespaceInstall }}
{{- fail "nodeEventForwarder watches default and kube-system, which singleNamespaceInstall does not allow" }}
{{- end -}}
true
{{- end }}
{{- end }}

{{- define "raykeeper.scheduler" -}}
{{- with .Values.batchScheduler }}
{{- if and .enabled .name }}{{ fail "batchScheduler.enabled is deprecated and excludes batchScheduler.name" }}{{ end }}
{{- if .enabled }}volcano{{ else }}{{ .name | default "" }}{{ end }}
{{- end }}
{{- end }}

{{- define "raykeeper.logFile" -}}
{{- with .Values.logging }}{{ if and .baseDir .fileName }}{{ printf "%s/%s" .baseDir .fileName | clean }}{{ end }}{{ end }}
{{- end }}

{{/* The settings that have both a flag and a key in the config file. */}}
{{- define "raykeeper.settings" -}}
- {flag: enable-leader-election, key: enableLeaderElection, value: {{ .Values.leaderElectionEnabled | toJson }}}
- {flag: watch-namespace, key: watchNamespace, value: {{ include "raykeeper.namespaces" . | quote }}}
{{- if (.Values.shard).name }}
- {flag: shard-name, key: shardName, value: {{ .Values.shard.name | quote }}}
- {flag: shard-selector, key: shardSelector, value: {{ .Values.shard.selector | default "" | quote }}}
{{- end }}
- {flag: reconcile-concurrency, key: reconcileConcurrency, value: {{ .Values.reconcileConcurrency | toJson }}}
- {flag: qps, key: qps, value: {{ (.Values.kubeClient).qps | toJson }}}
- {flag: burst, key: burst, value: {{ (.Values.kubeClient).burst | toJson }}}
- {flag: enable-metrics, key: enableMetrics, value: {{ (.Values.metrics).enabled | toJson }}}
- {flag: use-kubernetes-proxy, key: useKubernetesProxy, value: {{ .Values.useKubernetesProxy | toJson }}}
- {flag: batch-scheduler, key: batchScheduler, value: {{ include "raykeeper.scheduler" . | quote }}}
- {flag: log-file-path, key: logFile, value: {{ include "raykeeper.logFile" . | quote }}}
- {flag: log-stdout-encoder, key: logStdoutEncoder, value: {{ (.Values.logging).stdoutEncoder | toJson }}}
- {flag: log-file-encoder, key: logFileEncoder, value: {{ (.Values.logging).fileEncoder | toJson }}}
- {flag: collector-image, key: collectorImage, value: {{ .Values.collectorImage | toJson }}}
{{- end }}

{{- define "raykeeper.args" -}}
{{- if (.Values.configuration).enabled }}
- --config=/etc/kuberay/config.yaml
{{- else }}
{{- range include "raykeeper.settings" . | fromYamlArray }}
{{- $value := .value | toJson | trimAll "\"" }}
{{- if not (has $value (list "" "null")) }}
- {{ printf "--%s=%s" .flag (ternary .value $value (kindIs "string" .value)) | quote }}
{{- end }}
{{- end }}
{{- with (.Values.configuration).allowedNodeLabels }}
- {{ print "--allowed-node-labels=" (join "," .) | quote }}
{{- end }}
{{- if (.Values.nodeEventForwarder).enabled }}
- --enable-node-event-forwarder=true
{{- range $list := list "types" "reasons" "sources" }}
{{- with get $.Values.nodeEventForwarder $list }}
- {{ printf "--node-event-forwarder-%s=%s" $list (join "," .) | quote }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- with .Values.featureGates }}
{{- $gates := list }}
{{- range . }}{{ $gates = append $gates (printf "%s=%t" .name .enabled) }}{{ end }}
- --feature-gates={{ join "," $gates }}
{{- end }}
{{- range $key, $duration := .Values.leaderElection }}
{{- if $duration }}
- --leader-election-{{ kebabcase $key }}={{ $duration }}
{{- end }}
{{- end }}
{{- end }}

{{- define "raykeeper.config" -}}
{{- $config := omit .Values.configuration "enabled" | merge (dict "apiVersion" "config.ray.io/v1alpha1" "kind" "Configuration") }}
{{- range include "raykeeper.settings" . | fromYamlArray }}{{ $_ := set $config .key .value }}{{ end }}
{{- if (.Values.nodeEventForwarder).enabled }}{{ $_ := set $config "nodeEventForwarder" .Values.nodeEventForwarder }}{{ end }}
{{- toYaml $config }}
{{- end }}

{{- define "raykeeper.rules" -}}
{{- $on := list "always" (include "raykeeper.scheduler" .) }}
{{- if (.Values.shard).name }}{{ $on = append $on "shard" }}{{ end }}
{{- if .Values.useKubernetesProxy }}{{ $on = append $on "useKubernetesProxy" }}{{ end }}
{{- range .Values.featureGates }}{{ if .enabled }}{{ $on = append $on .name }}{{ end }}{{ end }}
{{- if include "raykeeper.forwardsNodeEvents" . }}{{ $on = append $on "nodeEventForwarder" }}{{ end }}
{{- if include "raykeeper.deliversNodeLabels" . }}{{ $on = append $on "nodeLabels" }}{{ end }}
{{- if and .Values.singleNamespaceInstall (has "RayServiceNodeDrain" $on) }}
{{- fail "the gate RayServiceNodeDrain reads Nodes, which singleNamespaceInstall does not allow" }}
{{- end }}
{{- $rules := list }}
{{- range $setting, $adds := .Files.Get "files/rules.yaml" | fromYaml }}
{{- if has $setting $on }}{{ $rules = concat $rules $adds }}{{ end }}
{{- end }}
{{- toYaml $rules }}
{{- end }}

{{/* A binding of the operator's account. Takes the root, a kind of role, its name and a namespace. */}}
{{- define "raykeeper.binding" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ .kind }}Binding
metadata:
  name: {{ .name }}
  {{- with .namespace }}
  namespace: {{ . | quote }}
  {{- end }}
  labels: {{- include "raykeeper.labels" .root | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ .kind }}
  name: {{ .name }}
subjects:
  - kind: ServiceAccount
    name: {{ include "raykeeper.serviceAccount" .root }}
    namespace: {{ .root.Release.Namespace | quote }}
{{- end }}
