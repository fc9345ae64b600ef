{{- if .Values.policies.files }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "callgate.metadata" . | nindent 2 }}
data:
  {{- range $path, $text := .Values.policies.files }}
  {{- if not (kindIs "string" $text) }}
  {{- fail (printf "policies.files: %s must be text (start it with |), since Helm would reorder its rules" $path) }}
  {{- end }}
  {{ include "callgate.policyKey" $path | quote }}: {{ toJson $text }}
  {{- end }}
{{- end }}
