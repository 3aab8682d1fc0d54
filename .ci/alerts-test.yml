# Fires every rule of docs/alerts.yml. Run it with .ci/alerts.
#
# Prometheus lists the alerts that fire in the series ALERTS. Each test names all of them, so a rule that fires for the
# wrong reason fails too.
rule_files: [../docs/alerts.yml]
evaluation_interval: 1m

tests:
  - name: A healthy process fires nothing
    interval: 1m
    input_series:
      - {series: 'sleet_can_issue', values: 1x30}
      - {series: 'sleet_calls_failed_total', values: 0x30}
      - {series: 'sleet_key_calls_failed_total', values: 0x30}
      - {series: 'sleet_cause{cause="none"}', values: 1x30}
      - {series: 'sleet_cause{cause="lease_ending"}', values: 0x30}
      - {series: 'sleet_lease_left_seconds', values: 595x30}
      - {series: 'sleet_clock_skew_seconds', values: 0.02x30}
      - {series: 'sleet_breaker{state="closed"}', values: 1x30}
      - {series: 'sleet_grants_seconds_count', values: 0+10x30}
      - {series: 'sleet_grants_seconds_sum', values: 0+0.1x30}
      - {series: 'sleet_key_buffered_seconds', values: 600x30}
      - {series: 'sleet_guard{state="switched_off"}', values: 1x30}
      - {series: 'sleet_guard_uncovered_keys', values: 0x30}
      - {series: 'sleet_events_total{code="LOST_WRITES"}', values: 0x30}
      - {series: 'sleet_events_total{code="MODE_CHANGED"}', values: 0+1x30}
    promql_expr_test:
      - expr: &firing count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: []

  - name: A long outage
    interval: 1m
    input_series:
      - {series: 'sleet_breaker{state="closed"}', values: 1 0x20}
      - {series: 'sleet_lease_left_seconds', values: 600-60x9 30x10}
      - {series: 'sleet_cause{cause="lease_ending"}', values: 0x8 1x11}
      - {series: 'sleet_key_buffered_seconds', values: 300-60x5 0x14}
      - {series: 'sleet_key_calls_failed_total', values: 0x5 1+1x14}
      - {series: 'sleet_can_issue', values: 1x14 0x5}
      - {series: 'sleet_calls_failed_total', values: 0x14 1+1x5}
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples:
          - {labels: '{alertname="SleetBreakerOpen"}', value: 1}
      - expr: *firing
        eval_time: 18m
        exp_samples:
          - {labels: '{alertname="SleetBreakerOpen"}', value: 1}
          - {labels: '{alertname="SleetLeaseNotRenewed"}', value: 1}
          - {labels: '{alertname="SleetOnReserve"}', value: 1}
          - {labels: '{alertname="SleetKeyRunningLow"}', value: 1}
          - {labels: '{alertname="SleetKeyCallsFailing"}', value: 1}
          - {labels: '{alertname="SleetCannotIssue"}', value: 1}
          - {labels: '{alertname="SleetCallsFailing"}', value: 1}

  - name: A clock that is stepped and left wrong
    interval: 1m
    input_series:
      - {series: 'sleet_switches_total{cause="clock_distrusted"}', values: 0 2x20}
      - {series: 'sleet_cause{cause="clock_distrusted"}', values: 0 1x20}
      - {series: 'sleet_clock_skew_seconds', values: 0 -3600x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples:
          - {labels: '{alertname="SleetClockFault"}', value: 1}
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="SleetStuckInFallback"}', value: 1}
          - {labels: '{alertname="SleetClockSkew"}', value: 1}

  - name: A slow database
    interval: 1m
    input_series:
      - {series: 'sleet_grants_seconds_count', values: 0+10x30}
      - {series: 'sleet_grants_seconds_sum', values: 0+8x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples: []
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="SleetGrantsSlow"}', value: 1}

  - name: A guard that stays down, and keys that stay uncovered
    interval: 1m
    input_series:
      - {series: 'sleet_guard{state="unavailable"}', values: 1x20}
      - {series: 'sleet_guard_uncovered_keys', values: 2x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples: []
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="SleetGuardNotRunning"}', value: 1}
          - {labels: '{alertname="SleetKeysStayUncovered"}', value: 1}

  - name: Each event fires its own rule, for 15 minutes
    interval: 1m
    input_series:
      - {series: 'sleet_events_total{code="LOST_WRITES"}', values: 0x20 1x30}
      - {series: 'sleet_events_total{code="DATABASE_KEEPS_CHANGING"}', values: 0x20 1x30}
      - {series: 'sleet_events_total{code="RESERVE_REACHED"}', values: 0x20 1x30}
      - {series: 'sleet_events_total{code="CLOCK_ROLLBACK"}', values: 0x20 1x30}
      - {series: 'sleet_events_total{code="CLOCK_DISTRUSTED"}', values: 0x20 1x30}
      - {series: 'sleet_events_total{code="CLOCKS_DISAGREE"}', values: 0x20 1x30}
      - {series: 'sleet_events_total{code="DATABASE_CLOCK_JUMPED"}', values: 0x20 1x30}
      - {series: 'sleet_events_total{code="CLOCK_LEAPT"}', values: 0x20 1x30}
      - {series: 'sleet_events_total{code="LANE_AHEAD"}', values: 0x20 1x30}
      - {series: 'sleet_events_total{code="LANE_SATURATED"}', values: 0x20 1x30}
      - {series: 'sleet_events_total{code="DATABASE_CHANGED"}', values: 0x20 1x30}
      - {series: 'sleet_events_total{code="FAILOVER_UNGUARDED"}', values: 0x20 1x30}
      - {series: 'sleet_events_total{code="KEY_UNCOVERED"}', values: 0x20 1x30}
      - {series: 'sleet_events_total{code="NUMBER_WIDTH_ENDING"}', values: 0x20 1x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples: []
      - expr: *firing
        eval_time: 22m
        exp_samples:
          - {labels: '{alertname="SleetLostWrites"}', value: 1}
          - {labels: '{alertname="SleetDatabaseKeepsChanging"}', value: 1}
          - {labels: '{alertname="SleetReserveReached"}', value: 1}
          - {labels: '{alertname="SleetClockRollback"}', value: 1}
          - {labels: '{alertname="SleetClockDistrusted"}', value: 1}
          - {labels: '{alertname="SleetClocksDisagree"}', value: 1}
          - {labels: '{alertname="SleetDatabaseClockJumped"}', value: 1}
          - {labels: '{alertname="SleetClockLeapt"}', value: 1}
          - {labels: '{alertname="SleetLaneAhead"}', value: 1}
          - {labels: '{alertname="SleetLaneSaturated"}', value: 1}
          - {labels: '{alertname="SleetDatabaseChanged"}', value: 1}
          - {labels: '{alertname="SleetFailoverUnguarded"}', value: 1}
          - {labels: '{alertname="SleetKeyUncovered"}', value: 1}
          - {labels: '{alertname="SleetNumberWidthEnding"}', value: 1}
      - expr: *firing
        eval_time: 40m
        exp_samples: []

  - name: An event from before the first scrape fires too
    interval: 1m
    input_series:
      - {series: 'sleet_events_total{code="CLOCKS_DISAGREE"}', values: _x5 1x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="SleetClocksDisagree"}', value: 1}
      - expr: *firing
        eval_time: 25m
        exp_samples: []

  - name: An old event does not fire again after a gap in the scrapes
    interval: 1m
    input_series:
      - {series: 'sleet_events_total{code="LOST_WRITES"}', values: 0 1x20 _x20 1x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 45m
        exp_samples: []
