{{- include "callgate.validate" . }}
{{- $policies := or .Values.policies.files .Values.policies.configMap .Values.policies.claim }}
{{- $keys := and .Values.auth.keysSecret (not .Values.auth.allowUnauthenticated) }}
{{- $sessions := .Values.sessions }}
{{- $secrets := dict "keys" (and $keys .Values.auth.keysSecret) "tls" .Values.tls.secret "sessions-ca" $sessions.caSecret }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "callgate.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  selector:
    matchLabels:
      {{- include "callgate.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "callgate.selector" . | nindent 8 }}
        {{- with .Values.podLabels }}{{ toYaml . | nindent 8 }}{{ end }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      automountServiceAccountToken: false
      # Service links would set CALLGATE_* variables, which are flags.
      enableServiceLinks: false
      # The drain's delay and timeout, and time to flush the audit log.
      terminationGracePeriodSeconds: 30
      imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      affinity: {{ toJson .Values.affinity }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "callgate.selector" . | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: callgate
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --listen=0.0.0.0:50051
            - --metrics-listen=0.0.0.0:9090
            - --log-format=json
            - --drain-delay=5s
            {{- if $policies }}
            - --policies=/etc/callgate/policies
            {{- end }}
            {{- if $keys }}
            - --keys=/etc/callgate/keys/keys.yaml
            {{- else if .Values.auth.allowUnauthenticated }}
            - --allow-unauthenticated
            {{- end }}
            {{- if .Values.tls.secret }}
            - --tls-cert=/etc/callgate/tls/tls.crt
            - --tls-key=/etc/callgate/tls/tls.key
            {{- end }}
            {{- if .Values.tls.mutual }}
            - --tls-client-ca=/etc/callgate/tls/ca.crt
            {{- end }}
            {{- with $sessions.url }}
            - {{ printf "--sessions=%s" . | quote }}
            {{- end }}
            {{- if $sessions.caSecret }}
            - --sessions-ca=/etc/callgate/sessions-ca/ca.crt
            {{- end }}
            {{- if .Values.audit }}
            - --audit-log=-
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          {{- with $sessions.passwordSecret }}
          env:
            - name: CALLGATE_SESSIONS_PASSWORD
              valueFrom:
                secretKeyRef: {name: {{ quote . }}, key: password}
          {{- end }}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: metrics, containerPort: 9090}
          startupProbe:
            {{- include "callgate.probe" . | nindent 12 }}
            periodSeconds: 1
            failureThreshold: 120
          readinessProbe:
            {{- include "callgate.probe" . | nindent 12 }}
            periodSeconds: 2
          livenessProbe:
            httpGet: {port: metrics, path: /metrics}
            timeoutSeconds: 5
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          # Whole folders, since a subPath mount never sees an update.
          volumeMounts:
            {{- if $policies }}
            - name: policies
              mountPath: /etc/callgate/policies
              readOnly: {{ or (not .Values.policies.claim) .Values.policies.readOnly }}
            {{- end }}
            {{- range $name, $secret := $secrets }}
            {{- if $secret }}
            - {name: {{ $name }}, mountPath: /etc/callgate/{{ $name }}, readOnly: true}
            {{- end }}
            {{- end }}
      volumes:
        {{- if .Values.policies.files }}
        - name: policies
          configMap:
            name: {{ include "callgate.name" . }}
            items:
              {{- range $path, $_ := .Values.policies.files }}
              - {key: {{ include "callgate.policyKey" $path | quote }}, path: {{ quote $path }}}
              {{- end }}
        {{- else if .Values.policies.configMap }}
        - name: policies
          configMap:
            name: {{ quote .Values.policies.configMap }}
            items: {{ toJson .Values.policies.items }}
        {{- else if .Values.policies.claim }}
        - name: policies
          persistentVolumeClaim: {claimName: {{ quote .Values.policies.claim }}}
        {{- end }}
        {{- range $name, $secret := $secrets }}
        {{- if $secret }}
        - name: {{ $name }}
          secret: {secretName: {{ quote $secret }}}
        {{- end }}
        {{- end }}
