{{- with include "embertap.token" . }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "embertap.fullname" $ }}-login
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "embertap.labels" $ | nindent 4 }}
data:
  EMBERTAP_HTTP_TOKEN: {{ b64enc . | quote }}
{{- end }}
