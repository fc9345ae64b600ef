apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "callgate.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "callgate.selector" . | nindent 6 }}
