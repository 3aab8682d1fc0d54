# Prometheus alert rules for Sleet. The thresholds suit the default settings; see metrics.md.
groups:
  - name: sleet
    rules:
      - alert: SleetCannotIssue
        expr: sleet_can_issue == 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot issue IDs. Its log gives the cause."

      - alert: SleetCallsFailing
        expr: increase(sleet_calls_failed_total[5m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "Calls for IDs are failing on {{ $labels.instance }}."

      - alert: SleetKeyCallsFailing
        expr: increase(sleet_key_calls_failed_total[5m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "Calls for a business key's IDs are failing on {{ $labels.instance }}."

      - alert: SleetOnReserve
        expr: sleet_cause{cause="lease_ending"} == 1
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has only its lease's reserve left. Bring the database back."

      - alert: SleetLeaseNotRenewed
        expr: sleet_lease_left_seconds > 0 and sleet_lease_left_seconds < 480
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has not renewed its lease for two minutes."

      - alert: SleetClockFault
        expr: increase(sleet_switches_total{cause=~"clock_rollback|clock_distrusted"}[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "The clock of {{ $labels.instance }} was stepped. Check its time sync."

      - alert: SleetStuckInFallback
        expr: sleet_cause{cause=~"clock_rollback|clock_distrusted|no_lease"} == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has been in fallback for ten minutes: {{ $labels.cause }}."

      - alert: SleetClockSkew
        expr: abs(sleet_clock_skew_seconds) > 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The clocks of {{ $labels.instance }} and its database are over a second apart."

      - alert: SleetBreakerOpen
        expr: sleet_breaker{state="closed"} == 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot reach its {{ $labels.database }} database."

      - alert: SleetGrantsSlow
        expr: rate(sleet_grants_seconds_sum[15m]) / rate(sleet_grants_seconds_count[15m]) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Segments take {{ $labels.instance }} over half a second each."

      - alert: SleetKeyRunningLow
        expr: sleet_key_buffered_seconds < 60
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has under a minute of IDs for the key {{ $labels.key }}."
