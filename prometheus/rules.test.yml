# promtool test rules prometheus/rules.test.yml
rule_files: [rules.yml]
evaluation_interval: 1m
tests:
  - name: each type of finding has its alert, and info has none
    interval: 1m
    input_series:
      - series: embertap_ready
        values: 1x5
      - series: embertap_service_info{runbooks="https://example.com/runbooks"}
        values: 1x5
      - series: embertap_finding_info{id="a", apps="orders", url="https://example.com/findings/a"}
        values: _ 1x4
      - series: embertap_finding_firing{id="idle", type="driver_lost", severity="info", cluster="prod"}
        values: 1x5
      - series: embertap_finding_firing{id="a", type="scheduling_deadlock", severity="warning", cluster="prod", team="ads"}
        values: _ 1x4
      - series: embertap_finding_firing{id="a", type="executor_starvation", severity="warning", cluster="prod", team="ads"}
        values: _ 1x4
      - series: embertap_finding_firing{id="a", type="run_failed", severity="warning", cluster="prod", team="ads"}
        values: _ 1x4
      - series: embertap_finding_firing{id="a", type="deadlock_risk", severity="warning", cluster="prod", team="ads"}
        values: _ 1x4
      - series: embertap_finding_firing{id="a", type="app_not_started", severity="warning", cluster="prod", team="ads"}
        values: _ 1x4
      - series: embertap_finding_firing{id="a", type="run_late", severity="warning", cluster="prod", team="ads"}
        values: _ 1x4
      - series: embertap_finding_firing{id="a", type="job_stalled", severity="warning", cluster="prod", team="ads"}
        values: _ 1x4
      - series: embertap_finding_firing{id="a", type="driver_lost", severity="warning", cluster="prod", team="ads"}
        values: _ 1x4
      - series: embertap_finding_firing{id="a", type="telemetry_lost", severity="warning", cluster="prod", team="ads"}
        values: _ 1x4
      - series: embertap_finding_firing{id="a", type="streaming_query_failed", severity="warning", cluster="prod", team="ads"}
        values: _ 1x4
      - series: embertap_finding_firing{id="a", type="streaming_falling_behind", severity="warning", cluster="prod", team="ads"}
        values: _ 1x4
      - series: embertap_finding_firing{id="a", type="streaming_watermark_stuck", severity="warning", cluster="prod", team="ads"}
        values: _ 1x4
      - series: embertap_finding_firing{id="a", type="shuffle_corruption", severity="warning", cluster="prod", team="ads"}
        values: _ 1x4
      - series: embertap_finding_firing{id="a", type="shuffle_nondeterminism", severity="warning", cluster="prod", team="ads"}
        values: _ 1x4
      - series: embertap_finding_firing{id="a", type="result_divergence", severity="warning", cluster="prod", team="ads"}
        values: _ 1x4
      - series: embertap_finding_firing{id="a", type="run_regression", severity="warning", cluster="prod", team="ads"}
        values: _ 1x4
      - series: embertap_finding_firing{id="a", type="output_collapsed", severity="warning", cluster="prod", team="ads"}
        values: _ 1x4
    alert_rule_test:
      - eval_time: 0m
        alertname: SparkDriverLost
      - eval_time: 1m
        alertname: SparkSchedulingDeadlock
        exp_alerts:
          - exp_labels: {id: a, type: scheduling_deadlock, severity: warning, cluster: prod, team: ads}
            exp_annotations:
              summary: Spark apps hold the room that each other's executors need
              description: "In cluster prod: orders"
              finding_url: https://example.com/findings/a
              runbook_url: https://example.com/runbooks/scheduling_deadlock.md?finding=a
      - eval_time: 1m
        alertname: SparkExecutorStarvation
        exp_alerts:
          - exp_labels: {id: a, type: executor_starvation, severity: warning, cluster: prod, team: ads}
            exp_annotations:
              summary: A Spark app gets no executor
              description: "In cluster prod: orders"
              finding_url: https://example.com/findings/a
              runbook_url: https://example.com/runbooks/executor_starvation.md?finding=a
      - eval_time: 1m
        alertname: SparkJobStalled
        exp_alerts:
          - exp_labels: {id: a, type: job_stalled, severity: warning, cluster: prod, team: ads}
            exp_annotations:
              summary: A Spark app stands still
              description: "In cluster prod: orders"
              finding_url: https://example.com/findings/a
              runbook_url: https://example.com/runbooks/job_stalled.md?finding=a
      - eval_time: 1m
        alertname: SparkDriverLost
        exp_alerts:
          - exp_labels: {id: a, type: driver_lost, severity: warning, cluster: prod, team: ads}
            exp_annotations:
              summary: A Spark driver fell silent without ending
              description: "In cluster prod: orders"
              finding_url: https://example.com/findings/a
              runbook_url: https://example.com/runbooks/driver_lost.md?finding=a
      - eval_time: 1m
        alertname: SparkTelemetryLost
        exp_alerts:
          - exp_labels: {id: a, type: telemetry_lost, severity: warning, cluster: prod, team: ads}
            exp_annotations:
              summary: Many Spark apps of one cluster fell silent together
              description: "In cluster prod: orders"
              finding_url: https://example.com/findings/a
              runbook_url: https://example.com/runbooks/telemetry_lost.md?finding=a
      - eval_time: 1m
        alertname: SparkStreamingQueryFailed
        exp_alerts:
          - exp_labels: {id: a, type: streaming_query_failed, severity: warning, cluster: prod, team: ads}
            exp_annotations:
              summary: A streaming query failed and was not restarted
              description: "In cluster prod: orders"
              finding_url: https://example.com/findings/a
              runbook_url: https://example.com/runbooks/streaming_query_failed.md?finding=a
      - eval_time: 1m
        alertname: SparkStreamingFallingBehind
        exp_alerts:
          - exp_labels: {id: a, type: streaming_falling_behind, severity: warning, cluster: prod, team: ads}
            exp_annotations:
              summary: A streaming query falls behind its input
              description: "In cluster prod: orders"
              finding_url: https://example.com/findings/a
              runbook_url: https://example.com/runbooks/streaming_falling_behind.md?finding=a
      - eval_time: 1m
        alertname: SparkDeadlockRisk
        exp_alerts:
          - exp_labels: {id: a, type: deadlock_risk, severity: warning, cluster: prod, team: ads}
            exp_annotations:
              summary: Nothing keeps Spark drivers from deadlocking a cluster
              description: "In cluster prod: orders"
              finding_url: https://example.com/findings/a
              runbook_url: https://example.com/runbooks/deadlock_risk.md?finding=a
      - eval_time: 1m
        alertname: SparkAppNotStarted
        exp_alerts:
          - exp_labels: {id: a, type: app_not_started, severity: warning, cluster: prod, team: ads}
            exp_annotations:
              summary: A Spark app's driver does not start
              description: "In cluster prod: orders"
              finding_url: https://example.com/findings/a
              runbook_url: https://example.com/runbooks/app_not_started.md?finding=a
      - eval_time: 1m
        alertname: SparkStreamingWatermarkStuck
        exp_alerts:
          - exp_labels: {id: a, type: streaming_watermark_stuck, severity: warning, cluster: prod, team: ads}
            exp_annotations:
              summary: A streaming query's watermark does not move
              description: "In cluster prod: orders"
              finding_url: https://example.com/findings/a
              runbook_url: https://example.com/runbooks/streaming_watermark_stuck.md?finding=a
      - eval_time: 1m
        alertname: SparkShuffleCorruption
        exp_alerts:
          - exp_labels: {id: a, type: shuffle_corruption, severity: warning, cluster: prod, team: ads}
            exp_annotations:
              summary: A Spark task read other rows than were written
              description: "In cluster prod: orders"
              finding_url: https://example.com/findings/a
              runbook_url: https://example.com/runbooks/shuffle_corruption.md?finding=a
      - eval_time: 1m
        alertname: SparkShuffleNondeterminism
        exp_alerts:
          - exp_labels: {id: a, type: shuffle_nondeterminism, severity: warning, cluster: prod, team: ads}
            exp_annotations:
              summary: A retried Spark task wrote other rows than before
              description: "In cluster prod: orders"
              finding_url: https://example.com/findings/a
              runbook_url: https://example.com/runbooks/shuffle_nondeterminism.md?finding=a
      - eval_time: 1m
        alertname: SparkResultDivergence
        exp_alerts:
          - exp_labels: {id: a, type: result_divergence, severity: warning, cluster: prod, team: ads}
            exp_annotations:
              summary: The same query over the same input gave another result
              description: "In cluster prod: orders"
              finding_url: https://example.com/findings/a
              runbook_url: https://example.com/runbooks/result_divergence.md?finding=a
      - eval_time: 1m
        alertname: SparkRunRegression
        exp_alerts:
          - exp_labels: {id: a, type: run_regression, severity: warning, cluster: prod, team: ads}
            exp_annotations:
              summary: A Spark run was much slower or costlier than usual
              description: "In cluster prod: orders"
              finding_url: https://example.com/findings/a
              runbook_url: https://example.com/runbooks/run_regression.md?finding=a
      - eval_time: 1m
        alertname: SparkOutputCollapsed
        exp_alerts:
          - exp_labels: {id: a, type: output_collapsed, severity: warning, cluster: prod, team: ads}
            exp_annotations:
              summary: A Spark run wrote far less than usual
              description: "In cluster prod: orders"
              finding_url: https://example.com/findings/a
              runbook_url: https://example.com/runbooks/output_collapsed.md?finding=a
      - eval_time: 1m
        alertname: SparkRunFailed
        exp_alerts:
          - exp_labels: {id: a, type: run_failed, severity: warning, cluster: prod, team: ads}
            exp_annotations:
              summary: A Spark run failed
              description: "In cluster prod: orders"
              finding_url: https://example.com/findings/a
              runbook_url: https://example.com/runbooks/run_failed.md?finding=a
      - eval_time: 1m
        alertname: SparkRunLate
        exp_alerts:
          - exp_labels: {id: a, type: run_late, severity: warning, cluster: prod, team: ads}
            exp_annotations:
              summary: A Spark workload was due, and has not succeeded
              description: "In cluster prod: orders"
              finding_url: https://example.com/findings/a
              runbook_url: https://example.com/runbooks/run_late.md?finding=a

  - name: a finding is one alert across replicas, new members and an outage, until it is known to have resolved
    interval: 1m
    input_series:
      - series: embertap_finding_firing{id="a", type="scheduling_deadlock", severity="critical", cluster="prod", instance="one", pod="one", confidence="suspected", app_ids="1,2"}
        values: 1 1 1x40
      - series: embertap_finding_firing{id="a", type="scheduling_deadlock", severity="critical", cluster="prod", instance="two", pod="two", confidence="confirmed", app_ids="1,2,3"}
        values: _ 1 1 stale _x26 1 stale
      - series: embertap_finding_info{id="a", instance="two", apps='a <b> "c" 报表', url="https://example.com/findings/a"}
        values: 1 1 1 stale _x26 1 stale
      # This one is cut off from Kafka, and never learns of the resolution.
      - series: embertap_ready{instance="one"}
        values: 1 1 0x40
      - series: embertap_ready{instance="two"}
        values: 1 1 1 stale _x26 1 1 1
      - series: embertap_service_info{runbooks="https://example.com/runbooks"}
        values: 1 1 1 stale _x26 1 1 1
    alert_rule_test:
      - eval_time: 1m
        alertname: SparkSchedulingDeadlock
        exp_alerts: &deadlock
          - exp_labels: {id: a, type: scheduling_deadlock, severity: critical, cluster: prod}
            exp_annotations:
              summary: Spark apps hold the room that each other's executors need
              description: 'In cluster prod: a <b> "c" 报表'
              finding_url: https://example.com/findings/a
              runbook_url: https://example.com/runbooks/scheduling_deadlock.md?finding=a
      - {eval_time: 3m, alertname: SparkSchedulingDeadlock, exp_alerts: *deadlock}
      - {eval_time: 29m, alertname: SparkSchedulingDeadlock, exp_alerts: *deadlock}
      - {eval_time: 30m, alertname: SparkSchedulingDeadlock, exp_alerts: *deadlock}
      - {eval_time: 31m, alertname: SparkSchedulingDeadlock}

  - name: a restart does not page, and an outage does
    interval: 1m
    input_series:
      - series: embertap_ready{job="embertap", instance="one"}
        values: 1 stale _ 0 0 1 1 1 1 1 0x30
    alert_rule_test:
      - {eval_time: 4m, alertname: EmbertapDown}
      - {eval_time: 14m, alertname: EmbertapDown}
      - eval_time: 15m
        alertname: EmbertapDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No replica of Embertap is processing
              description: "No stall or wrong result will page until it is back. Check that it runs and reaches Kafka: /readyz names the cause."
              runbook_url: docs/runbooks/embertap_down.md
      - {eval_time: 35m, alertname: EmbertapReplicaDown}

  - name: one replica that is down only warns, and other jobs are not ours
    interval: 1m
    input_series:
      - series: embertap_ready{job="embertap", instance="one"}
        values: 1x20
      - series: up{job="embertap", instance="two"}
        values: 0x20
      - series: up{job="other", instance="three"}
        values: 0x20
    alert_rule_test:
      - {eval_time: 20m, alertname: EmbertapDown}
      - {eval_time: 14m, alertname: EmbertapReplicaDown}
      - eval_time: 15m
        alertname: EmbertapReplicaDown
        exp_alerts:
          - exp_labels: {severity: warning, instance: two}
            exp_annotations:
              summary: A replica of Embertap is not processing
              description: two is down or not ready, and the others carry its share.
              runbook_url: docs/runbooks/embertap_down.md

  - name: lag and a failing watch must last
    interval: 1m
    input_series:
      - series: embertap_lag_seconds{instance="one"}
        values: 300x5 1x3 300x15
      - series: embertap_capacity_watch{instance="one", cluster="prod", state="refused"}
        values: 1x5 0x3 1x15
      - series: embertap_capacity_watch{instance="one", cluster="test", state="ok"}
        values: 1x25
    alert_rule_test:
      - {eval_time: 19m, alertname: EmbertapLagging}
      - {eval_time: 19m, alertname: EmbertapWatchFailing}
      - eval_time: 20m
        alertname: EmbertapLagging
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Embertap is behind its events
              description: Findings come 5m 0s late.
              runbook_url: docs/runbooks/embertap_lagging.md
      - eval_time: 20m
        alertname: EmbertapWatchFailing
        exp_alerts:
          - exp_labels: {severity: warning, cluster: prod}
            exp_annotations:
              summary: Embertap cannot read a cluster's capacity
              description: Deadlocks in cluster prod can only be suspected, and page later.
              runbook_url: docs/runbooks/embertap_watch_failing.md

  - name: catching up after an outage does not page, and staying far behind does
    interval: 1m
    input_series:
      - series: embertap_lag_seconds
        values: 3600-360x9 1x9 1200x20
    alert_rule_test:
      - {eval_time: 15m, alertname: EmbertapFarBehind}
      - {eval_time: 34m, alertname: EmbertapFarBehind}
      - eval_time: 35m
        alertname: EmbertapFarBehind
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Embertap is too far behind to page in time
              description: Findings come 20m 0s late.
              runbook_url: docs/runbooks/embertap_lagging.md

  - name: each kind of loss warns while it is recent
    interval: 1m
    input_series:
      - series: embertap_dead_letters_total{reason="unreadable"}
        values: 7x4 8x60
      - series: embertap_batches_missed_total
        values: 0x24 3x40
      - series: embertap_app_dropped_events_total{run_id="r"}
        values: 0x44 900x20
      - series: embertap_app_dropped_events_total{run_id="dropped before its first scrape"}
        values: _x70 50x5
      - series: embertap_errors_total
        values: 0x99 1x30
    alert_rule_test:
      - {eval_time: 4m, alertname: EmbertapDroppingData}
      - eval_time: 5m
        alertname: EmbertapDroppingData
        exp_alerts:
          - exp_labels: {severity: warning, lost: dead_letters}
            exp_annotations:
              summary: Embertap is losing data
              description: "Some profiles are incomplete, and what they lack goes unchecked. Lost: dead_letters."
              runbook_url: docs/runbooks/embertap_dropping_data.md
      - eval_time: 25m
        alertname: EmbertapDroppingData
        exp_alerts:
          - exp_labels: {severity: warning, lost: batches}
            exp_annotations:
              summary: Embertap is losing data
              description: "Some profiles are incomplete, and what they lack goes unchecked. Lost: batches."
              runbook_url: docs/runbooks/embertap_dropping_data.md
      - eval_time: 45m
        alertname: EmbertapDroppingData
        exp_alerts: &dropped
          - exp_labels: {severity: warning, lost: driver_events}
            exp_annotations:
              summary: Embertap is losing data
              description: "Some profiles are incomplete, and what they lack goes unchecked. Lost: driver_events."
              runbook_url: docs/runbooks/embertap_dropping_data.md
      - {eval_time: 61m, alertname: EmbertapDroppingData}
      - {eval_time: 72m, alertname: EmbertapDroppingData, exp_alerts: *dropped}
      - eval_time: 100m
        alertname: EmbertapDroppingData
        exp_alerts:
          - exp_labels: {severity: warning, lost: service_faults}
            exp_annotations:
              summary: Embertap is losing data
              description: "Some profiles are incomplete, and what they lack goes unchecked. Lost: service_faults."
              runbook_url: docs/runbooks/embertap_dropping_data.md

  - name: a silence that lasts pages once, however many clusters it covers
    interval: 1m
    input_series:
      - series: embertap_ready
        values: 1x5
      - series: embertap_service_info{runbooks="https://example.com/runbooks"}
        values: 1x5
      - series: embertap_finding_firing{id="a", type="telemetry_lost", severity="critical", cluster="east", team="ads"}
        values: _ 1x4
      - series: embertap_finding_firing{id="b", type="telemetry_lost", severity="critical", cluster="west"}
        values: _ 1x4
    alert_rule_test:
      - eval_time: 1m
        alertname: SparkTelemetryLost
        exp_alerts:
          - exp_labels: {type: telemetry_lost, severity: critical}
            exp_annotations:
              summary: Busy Spark apps fell silent together, and have not come back
              description: In cluster east west
              runbook_url: https://example.com/runbooks/telemetry_lost.md
