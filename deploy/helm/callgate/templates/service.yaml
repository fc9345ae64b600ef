apiVersion: v1
kind: Service
metadata:
  {{- include "callgate.metadata" . | nindent 2 }}
spec:
  {{- if .Values.service.headless }}
  clusterIP: None
  {{- end }}
  selector:
    {{- include "callgate.selector" . | nindent 4 }}
  ports:
    - name: grpc
      port: {{ .Values.service.port }}
      targetPort: grpc
      appProtocol: {{ ternary "grpc" "tls" (empty .Values.tls.secret) }}
    - {name: metrics, port: 9090, targetPort: metrics, appProtocol: http}
