kafka:
  # HOST:PORT, or several with commas. The only value that must be set.
  bootstrapServers: ""

image:
  # Built from the project's Dockerfile.
  repository: embertap
  # The chart's appVersion, if empty.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

replicaCount: 1

# Where people reach the pages, for the links in alerts. The Service's address inside the cluster, if empty.
publicUrl: ""

# Any setting of the service, such as "stall.after: 5m" or "kafka.security.protocol: SASL_SSL". These go in a ConfigMap.
settings: {}

# A Secret whose keys are the service's variables, such as EMBERTAP_KAFKA_SASL_JAAS_CONFIG and EMBERTAP_HTTP_TOKEN.
# Unless it has that token, or settings has "http.login: none", the chart makes one, in the Secret NAME-login.
existingSecret: ""

# Watches this Kubernetes cluster, to prove deadlocks and name their victims.
watch:
  enabled: false
  # The apps' spark.embertap.cluster.
  cluster: default
rbac:
  # With the watch, a read-only ClusterRole and its binding.
  create: true
serviceAccount:
  create: true
  name: ""
  annotations: {}

persistence:
  # Without a volume, each new pod rebuilds its state from Kafka.
  enabled: true
  size: 10Gi
  storageClass: ""

# Half of the memory limit is heap.
resources:
  requests: {cpu: 500m, memory: 2Gi}
  limits: {memory: 2Gi}

service:
  type: ClusterIP
  port: 8470
  annotations: {}

podDisruptionBudget:
  enabled: true

# These two need the Prometheus Operator. Give them the labels that your Prometheus selects.
serviceMonitor:
  enabled: false
  labels: {}
  interval: 15s
  # Says that existingSecret has EMBERTAP_HTTP_TOKEN, for "helm template" and the tools on it, which cannot look.
  sendToken: false
prometheusRule:
  enabled: false
  labels: {}

# ConfigMaps for Grafana's dashboard sidecar.
dashboards:
  enabled: false
  labels: {grafana_dashboard: "1"}
  annotations: {}

# On OpenShift, which assigns the ids, set the three of them to null.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}

# For trust stores and other clusters' kubeconfigs.
extraVolumes: []
extraVolumeMounts: []
extraEnv: []

podAnnotations: {}
podLabels: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
nameOverride: ""
fullnameOverride: ""
