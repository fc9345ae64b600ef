image:
  # Build it from deploy/Dockerfile, and push it where the cluster can pull it.
  repository: callgate
  # The chart's appVersion, when empty.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# More than one needs sessions.url.
replicas: 1

# One source at most. With none, the built-in defaults apply.
policies:
  # Paths in the policy folder and their text, which the chart puts in a ConfigMap:
  #   tenants/acme/permissions.yaml: |
  #     permission: {bash: ask}
  files: {}
  # A ConfigMap of your own. Its keys are the baseline's files, unless `items` gives them paths.
  configMap: ""
  items: []
  # A PersistentVolumeClaim that every replica can mount. PutTenant needs it writable.
  # It must be empty, or hold a policy file or a tenants/ folder.
  claim: ""
  readOnly: false

auth:
  # A Secret with a keys.yaml from `callgate keygen`. Empty for none.
  keysSecret: callgate-keys
  # Take any caller, where a mesh authenticates them. It replaces keysSecret.
  allowUnauthenticated: false

tls:
  # A Secret with tls.crt and tls.key.
  secret: ""
  # Require client certificates, signed by that Secret's ca.crt.
  mutual: false

sessions:
  # redis://HOST:PORT or rediss://HOST:PORT. Without one, sessions are in the replica's memory.
  url: ""
  # A Secret with the store's `password`.
  passwordSecret: ""
  # A Secret with the `ca.crt` that signs the store's certificate.
  caSecret: ""

# Write the audit log to standard output.
audit: true

# More flags for `callgate serve`, such as --tenant-rate=5000.
extraArgs: []

service:
  port: 50051
  # A gRPC client keeps to one replica behind a cluster IP. Headless lets it balance by itself.
  headless: false

networkPolicy:
  enabled: true
  # Who may call, and who may scrape, as NetworkPolicy peers. Empty means nobody.
  clients:
    - podSelector: {}
  scrapers:
    - namespaceSelector: {}
  # Where the session store is. Empty means anywhere.
  store: []

serviceMonitor:
  # Needs the Prometheus Operator.
  enabled: false
  interval: 30s
  labels: {}

resources:
  requests: {cpu: 250m, memory: 128Mi}
  limits: {memory: 2Gi}

podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
