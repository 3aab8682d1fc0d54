# Prometheus alert rules for Sleet. The thresholds suit the default settings; see runbook.md.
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

      - alert: SleetGuardNotRunning
        expr: sleet_guard{state=~"suspended|unavailable"} == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The failover guard of {{ $labels.instance }} is still {{ $labels.state }}."

      - alert: SleetKeysStayUncovered
        expr: sleet_guard_uncovered_keys > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has had uncovered keys for 15 minutes. Raise their headroom with sleet tune, or widen the counter of a number."

  # One rule for each alarm, and for the warnings that no gauge above shows. runbook.md has a section for each code.
  - name: sleet-events
    rules:
      # The events of the last 15 minutes. The second half catches those that a process raised as it started, before
      # its first scrape, which increase() cannot see.
      - record: code:sleet_events:recent
        expr: >
          increase(sleet_events_total[15m]) > 0
          or (sleet_events_total > 0 unless last_over_time(sleet_events_total[1h] offset 15m))

      - alert: SleetLostWrites
        expr: code:sleet_events:recent{code="LOST_WRITES"}
        labels: {severity: critical}
        annotations:
          summary: "The database of {{ $labels.instance }} lost committed writes, so IDs may repeat."

      - alert: SleetDatabaseKeepsChanging
        expr: code:sleet_events:recent{code="DATABASE_KEEPS_CHANGING"}
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} keeps meeting another database server, so failovers are not guarded."

      - alert: SleetReserveReached
        expr: code:sleet_events:recent{code="RESERVE_REACHED"}
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} reached its lease's reserve."

      - alert: SleetClockRollback
        expr: code:sleet_events:recent{code="CLOCK_ROLLBACK"}
        labels: {severity: warning}
        annotations:
          summary: "The clock of {{ $labels.instance }} went back."

      - alert: SleetClockDistrusted
        expr: code:sleet_events:recent{code="CLOCK_DISTRUSTED"}
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} stopped trusting its clock."

      - alert: SleetClocksDisagree
        expr: code:sleet_events:recent{code="CLOCKS_DISAGREE"}
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} started on a clock that is far from its database's."

      - alert: SleetDatabaseClockJumped
        expr: code:sleet_events:recent{code="DATABASE_CLOCK_JUMPED"}
        labels: {severity: warning}
        annotations:
          summary: "The clock of the database of {{ $labels.instance }} jumped."

      - alert: SleetClockLeapt
        expr: code:sleet_events:recent{code="CLOCK_LEAPT"}
        labels: {severity: warning}
        annotations:
          summary: "The clocks of {{ $labels.instance }} and its database leapt forward together."

      - alert: SleetLaneAhead
        expr: code:sleet_events:recent{code="LANE_AHEAD"}
        labels: {severity: warning}
        annotations:
          summary: "The segment lane of {{ $labels.instance }} is far ahead of the time."

      - alert: SleetLaneSaturated
        expr: code:sleet_events:recent{code="LANE_SATURATED"}
        labels: {severity: warning}
        annotations:
          summary: "The fleet of {{ $labels.instance }} wants more IDs than its segment lane holds."

      - alert: SleetDatabaseChanged
        expr: code:sleet_events:recent{code="DATABASE_CHANGED"}
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} saw a failover or a restore, and the guard covered it."

      - alert: SleetFailoverUnguarded
        expr: code:sleet_events:recent{code="FAILOVER_UNGUARDED"}
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} runs without the failover guard."

      - alert: SleetKeyUncovered
        expr: code:sleet_events:recent{code="KEY_UNCOVERED"}
        labels: {severity: warning}
        annotations:
          summary: "A key of {{ $labels.instance }} outran its ceiling, so a failover could repeat its values."

      - alert: SleetNumberWidthEnding
        expr: code:sleet_events:recent{code="NUMBER_WIDTH_ENDING"}
        labels: {severity: warning}
        annotations:
          summary: "A number of {{ $labels.instance }} will soon grow by a digit."
