{{- define "callgate.name" -}}
{{- $name := ternary .Release.Name (printf "%s-callgate" .Release.Name) (contains "callgate" .Release.Name) -}}
{{ $name | trunc 63 | trimSuffix "-" }}
{{- end }}

{{- define "callgate.selector" -}}
app.kubernetes.io/name: callgate
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "callgate.metadata" -}}
name: {{ include "callgate.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "callgate.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* A ConfigMap's keys cannot hold a slash, so a file's key is a hash of its path and its name. */}}
{{- define "callgate.policyKey" -}}
{{ sha256sum . | trunc 8 }}-{{ regexReplaceAll "[^-._a-zA-Z0-9]" (base .) "_" }}
{{- end }}

{{/* The kubelet's gRPC probe does not speak TLS. */}}
{{- define "callgate.probe" -}}
{{- if .Values.tls.secret -}}
tcpSocket: {port: grpc}
{{- else -}}
grpc: {port: 50051}
{{- end }}
{{- end }}

{{- define "callgate.validate" -}}
{{- if and (gt (int .Values.replicas) 1) (not .Values.sessions.url) }}
{{- fail "replicas above 1 need sessions.url: without a shared store, each would have its own grants and repeat counts" }}
{{- end }}
{{- if gt (list .Values.policies.files .Values.policies.configMap .Values.policies.claim | compact | len) 1 }}
{{- fail "set only one of policies.files, policies.configMap and policies.claim" }}
{{- end }}
{{- if and .Values.tls.mutual (not .Values.tls.secret) }}
{{- fail "tls.mutual needs tls.secret" }}
{{- end }}
{{- if not (or .Values.auth.keysSecret .Values.auth.allowUnauthenticated .Values.tls.mutual) }}
{{- fail "set auth.keysSecret, tls.mutual or auth.allowUnauthenticated" }}
{{- end }}
{{- if regexMatch "://[^/]*:[^/]*@" .Values.sessions.url }}
{{- fail "sessions.url would show its password in the Deployment: use sessions.passwordSecret" }}
{{- end }}
{{- end }}
