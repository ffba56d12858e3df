{{- define "embertap.name" -}}
{{ .Values.nameOverride | default .Chart.Name | trunc 63 | trimSuffix "-" }}
{{- end }}

{{/* A StatefulSet's name must leave room for its revision's hash. */}}
{{- define "embertap.fullname" -}}
{{- $name := include "embertap.name" . -}}
{{ .Values.fullnameOverride | default (contains $name .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name $name)) | trunc 52 | trimSuffix "-" }}
{{- end }}

{{- define "embertap.selector" -}}
app.kubernetes.io/name: {{ include "embertap.name" . | quote }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "embertap.labels" -}}
{{ include "embertap.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{- define "embertap.serviceAccount" -}}
{{ .Values.serviceAccount.name | default (.Values.serviceAccount.create | ternary (include "embertap.fullname" .) "default") }}
{{- end }}

{{/* Lines of a properties file. "--set settings.stall.after=5m" gives nested maps, so those are flattened. */}}
{{- define "embertap.properties" -}}
{{- range $key, $value := .values }}
{{- if kindIs "map" $value }}
{{- include "embertap.properties" (dict "prefix" (printf "%s%s." $.prefix $key) "values" $value) }}
{{- else if not (kindIs "invalid" $value) }}
{{ $.prefix }}{{ $key }}={{ kindIs "string" $value | ternary (toString $value) (toJson $value) | trim | replace "\\" "\\\\" | replace "\n" "\\n" }}
{{- end }}
{{- end }}
{{- end }}

{{/*
The token of the chart's own Secret: the one in settings, else the one that it made before, else a new one. It is empty
if existingSecret is known to hold one, or if there is to be no login.
*/}}
{{- define "embertap.token" -}}
{{- $given := include "embertap.properties" (dict "prefix" "" "values" .Values.settings) }}
{{- $theirs := dict }}
{{- with .Values.existingSecret }}{{ $theirs = lookup "v1" "Secret" $.Release.Namespace . }}{{ end }}
{{- if not (or .Values.serviceMonitor.sendToken (dig "data" "EMBERTAP_HTTP_TOKEN" "" $theirs) (regexMatch "\nhttp\\.(login|token\\.file)=" $given)) }}
{{- if not (hasKey .Release "token") }}
{{- $made := lookup "v1" "Secret" .Release.Namespace (printf "%s-login" (include "embertap.fullname" .)) | dig "data" "EMBERTAP_HTTP_TOKEN" "" | b64dec }}
{{- $_ := set .Release "token" (regexFind "\nhttp\\.token=.*" $given | trimPrefix "\nhttp.token=" | replace "\\\\" "\\" | default $made | default (randAlphaNum 40)) }}
{{- end }}
{{- .Release.token }}
{{- end }}
{{- end }}

{{/* The Secret that holds EMBERTAP_HTTP_TOKEN, if one does. */}}
{{- define "embertap.tokenSecret" -}}
{{- if include "embertap.token" . }}
{{- include "embertap.fullname" . }}-login
{{- else if .Values.serviceMonitor.sendToken }}
{{- required "serviceMonitor.sendToken needs existingSecret, with the key EMBERTAP_HTTP_TOKEN." .Values.existingSecret }}
{{- else if not (regexMatch "\nhttp\\.(login|token\\.file)=" (include "embertap.settings" .)) }}
{{- .Values.existingSecret }}
{{- end }}
{{- end }}

{{- define "embertap.settings" -}}
{{- $own := dict
  "kafka.bootstrap.servers" (required "Set kafka.bootstrapServers to your Kafka's HOST:PORT." .Values.kafka.bootstrapServers)
  "kafka.main.consumer.session.timeout.ms" "90000"
  "http.public.url" (.Values.publicUrl | default (printf "http://%s.%s.svc:%v" (include "embertap.fullname" .) .Release.Namespace .Values.service.port))
}}
{{- if .Values.watch.enabled }}
{{- $_ := set $own (printf "clusters.%s.kubernetes.in.cluster" .Values.watch.cluster) "true" }}
{{- end }}
{{- $given := include "embertap.properties" (dict "prefix" "" "values" .Values.settings) }}
{{- range $key := keys $own }}
{{- if contains (printf "\n%s=" $key) $given }}{{ $_ := unset $own $key }}{{ end }}
{{- end }}
{{- include "embertap.properties" (dict "prefix" "" "values" $own) }}{{ $given }}
{{- end }}
