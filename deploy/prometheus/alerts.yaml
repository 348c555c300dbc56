# Give each venue a Prometheus job whose name starts with fixvenue, and scrape it every 15 s or more often.
# docs/monitoring.md says what to do about each alert.
groups:
  - name: fixvenue.availability
    rules:
      - alert: FixvenueProcessDown
        expr: up{job=~"fixvenue.*"} == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} does not answer"}
      - alert: FixvenueShardSilent
        expr: min by (job, shard) (fixvenue_shard_silence_seconds) > 3
        for: 15s
        labels: {severity: critical}
        annotations: {summary: "No engine is publishing for shard {{ $labels.shard }}"}
      - alert: FixvenueNoStandby
        expr: |
          group by (job, shard) (fixvenue_shard_silence_seconds or fixvenue_engine_active)
          unless on (job, shard)
          (fixvenue_engine_active == 0 and fixvenue_engine_diverged == 0 and fixvenue_engine_lag_seconds < 5)
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "Shard {{ $labels.shard }} has no standby that could take over"}
      - alert: FixvenueEngineDiverged
        expr: |
          group by (job, shard) (fixvenue_engine_diverged == 1 or time() - (fixvenue_divergence_timestamp_seconds > 0) < 3600)
        labels: {severity: critical}
        annotations: {summary: "An engine of shard {{ $labels.shard }} made events that differ from those published"}
      - alert: FixvenueEngineLagging
        expr: fixvenue_engine_lag_seconds > 1 and fixvenue_engine_diverged == 0
        for: 1m
        labels: {severity: warning}
        annotations: {summary: "Shard {{ $labels.shard }} on {{ $labels.instance }} is {{ $value | humanizeDuration }} behind"}
      - alert: FixvenueFailover
        # The count is the shard's, so an engine that is replaying the log must not be taken for news.
        expr: |
          max by (job, shard) (fixvenue_cutovers_total{cause="failover"})
          > max by (job, shard) (max_over_time(fixvenue_cutovers_total{cause="failover"}[10m] offset 10m))
        labels: {severity: warning}
        annotations: {summary: "A standby has taken shard {{ $labels.shard }} over from a silent engine"}
      - alert: FixvenueJournalStalled
        expr: fixvenue_journal_stall_seconds > 2
        for: 15s
        labels: {severity: critical}
        annotations: {summary: "The journal is not answering {{ $labels.instance }}, so nothing reaches its members"}
      - alert: FixvenueSlowAnswers
        expr: |
          histogram_quantile(0.99, sum by (job, instance, le) (rate(fixvenue_latency_seconds_bucket{stage="total"}[2m]))) > 0.1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "On {{ $labels.instance }}, the slowest 1% of answers take over 100 ms"}

  - name: fixvenue.limits
    rules:
      - alert: FixvenueLimitNearlyReached
        # The counter catches a burst between two scrapes.
        expr: fixvenue_limit_used_ratio >= 0.8 or increase(fixvenue_limit_warnings_total[2m]) > 0
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.scope }} {{ $labels.owner }} has reached 80% of its limit on {{ $labels.limit }}"}
      - alert: FixvenueShardBreakerOpen
        expr: fixvenue_breaker_state{scope="shard"} == 2 or increase(fixvenue_breaker_trips_total{scope="shard"}[2m]) > 0
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} has been rejecting new orders for shard {{ $labels.owner }}"}
      - alert: FixvenueSessionBreakerOpen
        expr: fixvenue_breaker_state{scope="session"} == 2 or increase(fixvenue_breaker_trips_total{scope="session"}[2m]) > 0
        labels: {severity: warning}
        annotations: {summary: "The breaker of session {{ $labels.owner }} has opened"}
      - alert: FixvenueRedisDown
        expr: fixvenue_redis_up == 0
        for: 1m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} cannot reach Redis, and keeps to its share of each firm's budget"}
      - alert: FixvenueInstrumentsHalted
        expr: max by (job) (fixvenue_instruments{state="halted"}) > 0
        labels: {severity: warning}
        annotations: {summary: "Halted instruments: {{ $value }}"}

  - name: fixvenue.host
    rules:
      - alert: FixvenueDiskLow
        expr: fixvenue_disk_free_bytes / fixvenue_disk_size_bytes < 0.2
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "data_dir on {{ $labels.instance }} has {{ $value | humanizePercentage }} free"}
      - alert: FixvenueDiskAlmostFull
        expr: fixvenue_disk_free_bytes / fixvenue_disk_size_bytes < 0.05
        labels: {severity: critical}
        annotations: {summary: "data_dir on {{ $labels.instance }} has {{ $value | humanizePercentage }} free; the venue stops when it is full"}
      - alert: FixvenueDiskFilling
        expr: predict_linear(fixvenue_disk_free_bytes[30m], 4 * 3600) < 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "At this rate, data_dir on {{ $labels.instance }} is full within four hours"}
      - alert: FixvenueCertificateExpiring
        expr: fixvenue_certificate_expiry_timestamp_seconds - time() < 14 * 86400
        labels: {severity: warning}
        annotations: {summary: "The certificate in {{ $labels.use }}.tls on {{ $labels.instance }} expires within 14 days"}
      - alert: FixvenueFileDescriptorsLow
        expr: process_open_fds{job=~"fixvenue.*"} / process_max_fds > 0.8
        for: 1m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} has used 80% of its file descriptors"}
