# Embertap's alerts. docs/how-to/alerts.md explains them, and rules.test.yml tests them.
groups:
  - name: embertap
    rules:
      # An alert is known by its labels. So drop those that differ between replicas, or that change while a finding
      # fires. Only a ready replica counts, since one that is cut off from Kafka still serves what it last knew. While
      # none is ready, each finding keeps its last state: a restart must not page again.
      - record: id:embertap_finding_firing:max
        expr: |
          max without (
            app_ids, confidence, job, instance, pod, node, controller_revision_hash, helm_sh_chart,
            app_kubernetes_io_version, apps_kubernetes_io_pod_index, statefulset_kubernetes_io_pod_name
          ) (embertap_finding_firing and on (job, instance) embertap_ready == 1)
          or (id:embertap_finding_firing:max unless on () embertap_ready == 1)
      - record: id:embertap_finding_info:max
        expr: |
          max by (id, apps, url) (embertap_finding_info and on (job, instance) embertap_ready == 1)
          or (id:embertap_finding_info:max unless on () embertap_ready == 1)
      - record: runbooks:embertap_service_info:max
        expr: |
          max by (runbooks) (embertap_service_info)
          or (runbooks:embertap_service_info:max unless on () embertap_service_info)

      # The service has already waited, and has chosen the severity. So these have no "for", and none of their own.
      - alert: SparkSchedulingDeadlock
        expr: id:embertap_finding_firing:max{type="scheduling_deadlock", severity!="info"}
        annotations:
          summary: Spark apps hold the room that each other's executors need
          description: &apps >-
            In cluster {{ $labels.cluster }}:
            {{ with printf "id:embertap_finding_info:max{id='%s'}" $labels.id | query }}{{ . | first | label "apps" }}{{ end }}
          finding_url: &page >-
            {{ with printf "id:embertap_finding_info:max{id='%s'}" $labels.id | query }}{{ . | first | label "url" }}{{ end }}
          runbook_url: &runbook >-
            {{ with query "runbooks:embertap_service_info:max" }}{{ . | first | label "runbooks" }}{{ else }}docs/runbooks{{ end }}/{{ $labels.type }}.md{{ with $labels.id }}?finding={{ . }}{{ end }}
      - alert: SparkRunFailed
        expr: id:embertap_finding_firing:max{type="run_failed", severity!="info"}
        annotations:
          summary: A Spark run failed
          description: *apps
          finding_url: *page
          runbook_url: *runbook
      - alert: SparkRunLate
        expr: id:embertap_finding_firing:max{type="run_late", severity!="info"}
        annotations:
          summary: A Spark workload was due, and has not succeeded
          description: *apps
          finding_url: *page
          runbook_url: *runbook
      - alert: SparkExecutorStarvation
        expr: id:embertap_finding_firing:max{type="executor_starvation", severity!="info"}
        annotations:
          summary: A Spark app gets no executor
          description: *apps
          finding_url: *page
          runbook_url: *runbook
      - alert: SparkDeadlockRisk
        expr: id:embertap_finding_firing:max{type="deadlock_risk", severity!="info"}
        annotations:
          summary: Nothing keeps Spark drivers from deadlocking a cluster
          description: *apps
          finding_url: *page
          runbook_url: *runbook
      - alert: SparkAppNotStarted
        expr: id:embertap_finding_firing:max{type="app_not_started", severity!="info"}
        annotations:
          summary: A Spark app's driver does not start
          description: *apps
          finding_url: *page
          runbook_url: *runbook
      - alert: SparkJobStalled
        expr: id:embertap_finding_firing:max{type="job_stalled", severity!="info"}
        annotations:
          summary: A Spark app stands still
          description: *apps
          finding_url: *page
          runbook_url: *runbook
      - alert: SparkDriverLost
        expr: id:embertap_finding_firing:max{type="driver_lost", severity!="info"}
        annotations:
          summary: A Spark driver fell silent without ending
          description: *apps
          finding_url: *page
          runbook_url: *runbook
      - alert: SparkTelemetryLost
        expr: id:embertap_finding_firing:max{type="telemetry_lost", severity="warning"}
        annotations:
          summary: Many Spark apps of one cluster fell silent together
          description: *apps
          finding_url: *page
          runbook_url: *runbook
      # One outage can silence many clusters, and pages once for them all.
      - alert: SparkTelemetryLost
        expr: max by (type, severity) (id:embertap_finding_firing:max{type="telemetry_lost", severity="critical"})
        labels:
          severity: critical
        annotations:
          summary: Busy Spark apps fell silent together, and have not come back
          description: >-
            In cluster{{ range query "max by (cluster) (id:embertap_finding_firing:max{type='telemetry_lost', severity='critical'})" | sortByLabel "cluster" }} {{ .Labels.cluster }}{{ end }}
          runbook_url: *runbook
      - alert: SparkStreamingQueryFailed
        expr: id:embertap_finding_firing:max{type="streaming_query_failed", severity!="info"}
        annotations:
          summary: A streaming query failed and was not restarted
          description: *apps
          finding_url: *page
          runbook_url: *runbook
      - alert: SparkStreamingFallingBehind
        expr: id:embertap_finding_firing:max{type="streaming_falling_behind", severity!="info"}
        annotations:
          summary: A streaming query falls behind its input
          description: *apps
          finding_url: *page
          runbook_url: *runbook
      - alert: SparkStreamingWatermarkStuck
        expr: id:embertap_finding_firing:max{type="streaming_watermark_stuck", severity!="info"}
        annotations:
          summary: A streaming query's watermark does not move
          description: *apps
          finding_url: *page
          runbook_url: *runbook
      - alert: SparkShuffleCorruption
        expr: id:embertap_finding_firing:max{type="shuffle_corruption", severity!="info"}
        annotations:
          summary: A Spark task read other rows than were written
          description: *apps
          finding_url: *page
          runbook_url: *runbook
      - alert: SparkShuffleNondeterminism
        expr: id:embertap_finding_firing:max{type="shuffle_nondeterminism", severity!="info"}
        annotations:
          summary: A retried Spark task wrote other rows than before
          description: *apps
          finding_url: *page
          runbook_url: *runbook
      - alert: SparkResultDivergence
        expr: id:embertap_finding_firing:max{type="result_divergence", severity!="info"}
        annotations:
          summary: The same query over the same input gave another result
          description: *apps
          finding_url: *page
          runbook_url: *runbook
      - alert: SparkRunRegression
        expr: id:embertap_finding_firing:max{type="run_regression", severity!="info"}
        annotations:
          summary: A Spark run was much slower or costlier than usual
          description: *apps
          finding_url: *page
          runbook_url: *runbook
      - alert: SparkOutputCollapsed
        expr: id:embertap_finding_firing:max{type="output_collapsed", severity!="info"}
        annotations:
          summary: A Spark run wrote far less than usual
          description: *apps
          finding_url: *page
          runbook_url: *runbook

      # Embertap itself.
      - alert: EmbertapDown
        expr: absent(embertap_ready == 1)
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No replica of Embertap is processing
          description: >-
            No stall or wrong result will page until it is back. Check that it runs and reaches Kafka: /readyz names the cause.
          runbook_url: >-
            {{ with query "runbooks:embertap_service_info:max" }}{{ . | first | label "runbooks" }}{{ else }}docs/runbooks{{ end }}/embertap_down.md
      - alert: EmbertapReplicaDown
        expr: |
          max by (instance) (embertap_ready == 0 or (up == 0 and on (job) embertap_ready))
          and on () embertap_ready == 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A replica of Embertap is not processing
          description: >-
            {{ $labels.instance }} is down or not ready, and the others carry its share.
          runbook_url: >-
            {{ with query "runbooks:embertap_service_info:max" }}{{ . | first | label "runbooks" }}{{ else }}docs/runbooks{{ end }}/embertap_down.md
      - alert: EmbertapLagging
        expr: max(embertap_lag_seconds) > 60
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Embertap is behind its events
          description: >-
            Findings come {{ $value | humanizeDuration }} late.
          runbook_url: >-
            {{ with query "runbooks:embertap_service_info:max" }}{{ . | first | label "runbooks" }}{{ else }}docs/runbooks{{ end }}/embertap_lagging.md
      - alert: EmbertapFarBehind
        expr: max(embertap_lag_seconds) > 900
        for: 15m
        labels:
          severity: critical
        annotations:
          summary: Embertap is too far behind to page in time
          description: >-
            Findings come {{ $value | humanizeDuration }} late.
          runbook_url: >-
            {{ with query "runbooks:embertap_service_info:max" }}{{ . | first | label "runbooks" }}{{ else }}docs/runbooks{{ end }}/embertap_lagging.md
      # A run may have dropped events before it was first scraped, which increase() would not show.
      - alert: EmbertapDroppingData
        expr: |
          label_replace(sum(increase(embertap_dead_letters_total[15m])) > 0, "lost", "dead_letters", "", "")
          or label_replace(sum(increase(embertap_batches_missed_total[15m])) > 0, "lost", "batches", "", "")
          or label_replace(sum(increase(embertap_errors_total[15m])) > 0, "lost", "service_faults", "", "")
          or label_replace(sum(
            increase(embertap_app_dropped_events_total[15m]) > 0
            or (embertap_app_dropped_events_total unless on (run_id) embertap_app_dropped_events_total offset 15m)
          ) > 0, "lost", "driver_events", "", "")
        labels:
          severity: warning
        annotations:
          summary: Embertap is losing data
          description: >-
            Some profiles are incomplete, and what they lack goes unchecked. Lost: {{ $labels.lost }}.
          runbook_url: >-
            {{ with query "runbooks:embertap_service_info:max" }}{{ . | first | label "runbooks" }}{{ else }}docs/runbooks{{ end }}/embertap_dropping_data.md
      - alert: EmbertapWatchFailing
        expr: max by (cluster) (embertap_capacity_watch{state!="ok"}) == 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Embertap cannot read a cluster's capacity
          description: >-
            Deadlocks in cluster {{ $labels.cluster }} can only be suspected, and page later.
          runbook_url: >-
            {{ with query "runbooks:embertap_service_info:max" }}{{ . | first | label "runbooks" }}{{ else }}docs/runbooks{{ end }}/embertap_watch_failing.md
