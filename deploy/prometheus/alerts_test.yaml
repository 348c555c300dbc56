# promtool test rules alerts_test.yaml
# Each case lists every alert that is firing, so one that fires when it should not fails too.
rule_files: [alerts.yaml]
evaluation_interval: 1m
tests:
  - name: a healthy cluster is quiet, through a rotation and a rolling restart
    interval: 1m
    input_series:
      - {series: 'up{job="fixvenue", instance="a"}', values: 1x10 0 1x20}
      - {series: 'up{job="other", instance="x"}', values: 0x30}
      - {series: 'fixvenue_shard_silence_seconds{job="fixvenue", instance="gw", shard="0"}', values: 0.5x30}
      - {series: 'fixvenue_journal_stall_seconds{job="fixvenue", instance="gw"}', values: 0.2x30}
      - {series: 'fixvenue_engine_active{job="fixvenue", instance="a", shard="0"}', values: 1x10 stale 0x20}
      - {series: 'fixvenue_engine_active{job="fixvenue", instance="b", shard="0"}', values: 0x10 1x21}
      - {series: 'fixvenue_engine_diverged{job="fixvenue", instance="a", shard="0"}', values: 0x30}
      - {series: 'fixvenue_engine_diverged{job="fixvenue", instance="b", shard="0"}', values: 0x30}
      - {series: 'fixvenue_engine_lag_seconds{job="fixvenue", instance="a", shard="0"}', values: 0.002x30}
      - {series: 'fixvenue_engine_lag_seconds{job="fixvenue", instance="b", shard="0"}', values: 0.002x30}
      - {series: 'fixvenue_divergence_timestamp_seconds{job="fixvenue", instance="a", shard="0"}', values: 0x30}
      - {series: 'fixvenue_cutovers_total{job="fixvenue", instance="a", shard="0", cause="failover"}', values: 3x10 stale 1 3x19}
      - {series: 'fixvenue_cutovers_total{job="fixvenue", instance="a", shard="0", cause="rotation"}', values: 0x10 stale 1x20}
      - {series: 'fixvenue_limit_used_ratio{job="fixvenue", instance="gw", scope="session", owner="A", limit="orders"}', values: 0.79x30}
      - {series: 'fixvenue_limit_warnings_total{job="fixvenue", instance="gw", scope="session", owner="A", limit="orders"}', values: 7x30}
      - {series: 'fixvenue_breaker_state{job="fixvenue", instance="gw", scope="shard", owner="0", limit="breaker"}', values: 0x30}
      - {series: 'fixvenue_latency_seconds_bucket{job="fixvenue", instance="gw", stage="total", le="0.05"}', values: 0+100x30}
      - {series: 'fixvenue_latency_seconds_bucket{job="fixvenue", instance="gw", stage="total", le="+Inf"}', values: 0+100x30}
      - {series: 'fixvenue_redis_up{job="fixvenue", instance="gw"}', values: 1x30}
      - {series: 'fixvenue_instruments{job="fixvenue", instance="gw", state="halted"}', values: 0x30}
      - {series: 'fixvenue_instruments{job="fixvenue", instance="gw", state="closed"}', values: 4x30}
      - {series: 'fixvenue_disk_free_bytes{job="fixvenue", instance="gw"}', values: 5000-1x30}
      - {series: 'fixvenue_disk_size_bytes{job="fixvenue", instance="gw"}', values: 10000x30}
      - {series: 'fixvenue_certificate_expiry_timestamp_seconds{job="fixvenue", instance="gw", use="fix"}', values: 1300000x30}
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[30m])
        eval_time: 30m
        exp_samples: []

  - name: a dead standby
    interval: 1m
    input_series:
      - {series: 'up{job="fixvenue", instance="b"}', values: 1 0x5}
      - {series: 'fixvenue_engine_active{job="fixvenue", instance="a", shard="0"}', values: 1x5}
      - {series: 'fixvenue_engine_active{job="fixvenue", instance="b", shard="0"}', values: 0 stale}
      - {series: 'fixvenue_engine_diverged{job="fixvenue", instance="b", shard="0"}', values: 0 stale}
      - {series: 'fixvenue_engine_lag_seconds{job="fixvenue", instance="b", shard="0"}', values: 0 stale}
    promql_expr_test:
      - expr: &firing count by (alertname, shard, owner) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples:
          - {labels: '{alertname="FixvenueProcessDown"}', value: 1}
          - {labels: '{alertname="FixvenueNoStandby", shard="0"}', value: 1}

  - name: a standby that lags far is no standby, and another venue's does not count
    interval: 1m
    input_series:
      - {series: 'fixvenue_engine_active{job="fixvenue", instance="b", shard="0"}', values: 0x5}
      - {series: 'fixvenue_engine_diverged{job="fixvenue", instance="b", shard="0"}', values: 0x5}
      - {series: 'fixvenue_engine_lag_seconds{job="fixvenue", instance="b", shard="0"}', values: 9x5}
      - {series: 'fixvenue_engine_active{job="fixvenue-uat", instance="c", shard="0"}', values: 0x5}
      - {series: 'fixvenue_engine_diverged{job="fixvenue-uat", instance="c", shard="0"}', values: 0x5}
      - {series: 'fixvenue_engine_lag_seconds{job="fixvenue-uat", instance="c", shard="0"}', values: 0x5}
    alert_rule_test:
      - alertname: FixvenueEngineLagging
        eval_time: 3m
        exp_alerts:
          - exp_labels: {job: fixvenue, instance: b, shard: "0", severity: warning}
            exp_annotations: {summary: Shard 0 on b is 9s behind}
      - alertname: FixvenueNoStandby
        eval_time: 3m
        exp_alerts:
          - exp_labels: {job: fixvenue, shard: "0", severity: critical}
            exp_annotations: {summary: Shard 0 has no standby that could take over}

  - name: a shard with no engine at all
    interval: 1m
    input_series:
      - {series: 'fixvenue_shard_silence_seconds{job="fixvenue", instance="gw", shard="1"}', values: 0+60x5}
      - {series: 'fixvenue_breaker_state{job="fixvenue", instance="gw", scope="shard", owner="1", limit="breaker"}', values: 0 2x4}
    promql_expr_test:
      - expr: *firing
        eval_time: 3m
        exp_samples:
          - {labels: '{alertname="FixvenueShardSilent", shard="1"}', value: 1}
          - {labels: '{alertname="FixvenueNoStandby", shard="1"}', value: 1}
          - {labels: '{alertname="FixvenueShardBreakerOpen", owner="1"}', value: 1}

  - name: divergence is told by the engine itself, or for an hour by the others
    interval: 1m
    input_series:
      - {series: 'fixvenue_engine_diverged{job="fixvenue", instance="up", shard="0", replica="b"}', values: 0 1x70}
      - {series: 'fixvenue_engine_lag_seconds{job="fixvenue", instance="up", shard="0", replica="b"}', values: 0+60x70}
      - {series: 'fixvenue_divergence_timestamp_seconds{job="fixvenue", instance="a", shard="1"}', values: 0 60x70}
    promql_expr_test:
      - expr: *firing
        eval_time: 3m
        exp_samples:
          - {labels: '{alertname="FixvenueEngineDiverged", shard="0"}', value: 1}
          - {labels: '{alertname="FixvenueEngineDiverged", shard="1"}', value: 1}
      - expr: *firing
        eval_time: 65m
        exp_samples:
          - {labels: '{alertname="FixvenueEngineDiverged", shard="0"}', value: 1}

  - name: a failover is news for ten minutes
    interval: 1m
    input_series:
      - {series: 'fixvenue_cutovers_total{job="fixvenue", instance="b", shard="0", cause="failover"}', values: 0x19 1x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 21m
        exp_samples:
          - {labels: '{alertname="FixvenueFailover", shard="0"}', value: 1}
      - {expr: *firing, eval_time: 31m, exp_samples: []}

  - name: limits and breakers, at a scrape or between two
    interval: 1m
    input_series:
      - {series: 'fixvenue_limit_used_ratio{job="fixvenue", instance="gw", scope="session", owner="A", limit="orders"}', values: 0.8x5}
      - {series: 'fixvenue_limit_warnings_total{job="fixvenue", instance="gw", scope="firm", owner="B", limit="orders"}', values: 0x2 1x2}
      - {series: 'fixvenue_breaker_state{job="fixvenue", instance="gw", scope="session", owner="C", limit="breaker"}', values: 2x5}
      - {series: 'fixvenue_breaker_trips_total{job="fixvenue", instance="gw", scope="session", owner="D", limit="breaker"}', values: 0x2 1x2}
      - {series: 'fixvenue_redis_up{job="fixvenue", instance="gw"}', values: 0x5}
      - {series: 'fixvenue_instruments{job="fixvenue", instance="gw", state="halted"}', values: 2x5}
    promql_expr_test:
      - expr: *firing
        eval_time: 3m
        exp_samples:
          - {labels: '{alertname="FixvenueLimitNearlyReached", owner="A"}', value: 1}
          - {labels: '{alertname="FixvenueLimitNearlyReached", owner="B"}', value: 1}
          - {labels: '{alertname="FixvenueSessionBreakerOpen", owner="C"}', value: 1}
          - {labels: '{alertname="FixvenueSessionBreakerOpen", owner="D"}', value: 1}
          - {labels: '{alertname="FixvenueRedisDown"}', value: 1}
          - {labels: '{alertname="FixvenueInstrumentsHalted"}', value: 1}

  - name: a slow journal
    interval: 1m
    input_series:
      - {series: 'fixvenue_journal_stall_seconds{job="fixvenue", instance="gw"}', values: 5x10}
      - {series: 'fixvenue_latency_seconds_bucket{job="fixvenue", instance="gw", stage="total", le="0.05"}', values: 0+90x10}
      - {series: 'fixvenue_latency_seconds_bucket{job="fixvenue", instance="gw", stage="total", le="0.4"}', values: 0+100x10}
      - {series: 'fixvenue_latency_seconds_bucket{job="fixvenue", instance="gw", stage="total", le="+Inf"}', values: 0+100x10}
    promql_expr_test:
      - expr: *firing
        eval_time: 8m
        exp_samples:
          - {labels: '{alertname="FixvenueJournalStalled"}', value: 1}
          - {labels: '{alertname="FixvenueSlowAnswers"}', value: 1}

  - name: a disk that fills
    interval: 1m
    input_series:
      - {series: 'fixvenue_disk_free_bytes{job="fixvenue", instance="up"}', values: 60-1x60}
      - {series: 'fixvenue_disk_size_bytes{job="fixvenue", instance="up"}', values: 100x60}
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="FixvenueDiskFilling"}', value: 1}
      - expr: *firing
        eval_time: 56m
        exp_samples:
          - {labels: '{alertname="FixvenueDiskFilling"}', value: 1}
          - {labels: '{alertname="FixvenueDiskLow"}', value: 1}
          - {labels: '{alertname="FixvenueDiskAlmostFull"}', value: 1}

  - name: certificates and file descriptors
    interval: 1m
    input_series:
      - {series: 'fixvenue_certificate_expiry_timestamp_seconds{job="fixvenue", instance="gw", use="fix"}', values: 1000000x5}
      - {series: 'process_open_fds{job="fixvenue", instance="gw"}', values: 900x5}
      - {series: 'process_max_fds{job="fixvenue", instance="gw"}', values: 1024x5}
    promql_expr_test:
      - expr: *firing
        eval_time: 3m
        exp_samples:
          - {labels: '{alertname="FixvenueCertificateExpiring"}', value: 1}
          - {labels: '{alertname="FixvenueFileDescriptorsLow"}', value: 1}
