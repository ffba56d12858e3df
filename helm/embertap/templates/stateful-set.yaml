{{- $name := include "embertap.fullname" . }}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "embertap.labels" . | nindent 4 }}
spec:
  serviceName: {{ $name }}-headless
  replicas: {{ .Values.replicaCount }}
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "embertap.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "embertap.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      annotations: {{- merge (dict "checksum/settings" (print (include "embertap.settings" .) (include "embertap.token" .) | sha256sum)) .Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ include "embertap.serviceAccount" . }}
      automountServiceAccountToken: {{ .Values.watch.enabled }}
      enableServiceLinks: false
      securityContext: {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- range $key := list "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- with index $.Values $key }}
      {{ $key }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "embertap.selector" . | nindent 14 }}
      containers:
        - name: embertap
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [serve, --config, /etc/embertap/embertap.properties]
          env:
            # Static membership: a pod that is back within the session timeout keeps its partitions.
            - name: EMBERTAP_REPLICA_ID
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - name: EMBERTAP_HTTP_ADVERTISED_HOST
              value: $(EMBERTAP_REPLICA_ID).{{ $name }}-headless.{{ .Release.Namespace }}.svc
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          # Of two that have a variable, the later wins.
          envFrom:
            {{- range list (include "embertap.tokenSecret" .) .Values.existingSecret | compact | uniq }}
            - secretRef: {name: {{ quote . }}}
            {{- end }}
          ports:
            - {name: http, containerPort: 8470}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          # A rebalance makes every replica unready for a moment, and must not take the pages away.
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
            failureThreshold: 12
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext: {{- toYaml .Values.securityContext | nindent 12 }}
          volumeMounts:
            - {name: data, mountPath: /var/lib/embertap}
            - {name: settings, mountPath: /etc/embertap, readOnly: true}
            # RocksDB and the codecs unpack their native libraries here.
            - {name: tmp, mountPath: /tmp}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: settings
          configMap: {name: {{ $name }}}
        - {name: tmp, emptyDir: {}}
        {{- if not .Values.persistence.enabled }}
        - {name: data, emptyDir: {}}
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
  {{- if .Values.persistence.enabled }}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.persistence.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests:
            storage: {{ .Values.persistence.size }}
  {{- end }}
