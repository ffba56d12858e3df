{{- if and .Values.watch.enabled .Values.rbac.create }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "embertap.fullname" . }}-{{ .Release.Namespace }}
  labels: {{- include "embertap.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [pods, nodes, resourcequotas, events]
    verbs: [list, watch]
  - apiGroups: [scheduling.volcano.sh]
    resources: [podgroups]
    verbs: [list]
{{- end }}
