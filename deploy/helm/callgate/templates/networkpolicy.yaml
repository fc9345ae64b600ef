{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "callgate.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "callgate.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  # A rule with no peers would let everyone in, so it is left out.
  ingress:
    {{- with .Values.networkPolicy.clients }}
    - ports: [{port: grpc}]
      from: {{ toJson . }}
    {{- end }}
    {{- with .Values.networkPolicy.scrapers }}
    - ports: [{port: metrics}]
      from: {{ toJson . }}
    {{- end }}
  {{- if .Values.sessions.url }}
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - to: {{ toJson .Values.networkPolicy.store }}
  {{- end }}
{{- end }}
