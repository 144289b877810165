{{- /* Not {{ code }},
and not: a key */ -}}
{{- if .Values.enabled }}
metadata:
  name: {{ include "shop.name" . }}-web
  labels:
    {{- toYaml .Values.labels | nindent 4 }}
    {{ $key }}: {{ $value }}
image: "{{ .Values.image | default "shop" }}"
script: |
  start
{{ .Values.more | indent 2 }}
  stop: now
{% if debug %}
level: debug
{% else %}
level: info
{% endif %}
{{- end }}
