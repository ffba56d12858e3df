{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "embertap.fullname" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- merge (include "embertap.labels" . | fromYaml) .Values.serviceMonitor.labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "embertap.selector" . | nindent 6 }}
      app.kubernetes.io/component: web
  endpoints:
    - port: http
      interval: {{ .Values.serviceMonitor.interval }}
      # "namespace" and the like must name the Spark app's, by which alerts are routed, and never Embertap's own.
      honorLabels: true
      relabelings:
        - {action: replace, sourceLabels: [__meta_kubernetes_pod_name], targetLabel: instance}
        - {action: labeldrop, regex: "namespace|pod|container|service|endpoint"}
      {{- with include "embertap.tokenSecret" . }}
      authorization:
        credentials:
          name: {{ quote . }}
          key: EMBERTAP_HTTP_TOKEN
      {{- end }}
{{- end }}
