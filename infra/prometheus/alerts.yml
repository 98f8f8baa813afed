groups:
  - name: postern
    rules:
      - alert: PosternHasNoWorker
        expr: absent(up{job="postern-worker"} == 1)
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No worker is running, so no bot answers.
          description: Start a worker. Telegram keeps messages for a day, and Discord keeps a session for minutes.

      - alert: PosternHasNoServer
        expr: absent(up{job="postern-server"} == 1)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No server is running.
          description: The dashboard, the API and Telegram's webhooks are down. Start a server.

      - alert: PosternDatabaseAway
        expr: postern_dependency_up{dependency="database"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot reach the database."
          description: It takes no messages until the database is back.

      - alert: PosternRedisAway
        expr: postern_dependency_up{dependency="redis"} == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} cannot reach Redis."
          description: Bots still answer, at half their rates. Redis needs no restore; start an empty one.

      - alert: PosternSlotsUnheld
        expr: max(postern_slots_unheld) > 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value }} slots have no worker."
          description: Their bots hear nothing. Look in the staff console for workers that are draining or dead.

      - alert: PosternSlotsDegraded
        expr: sum(postern_slots{status="degraded"}) / sum(postern_slots) > 0.2
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of the slots keep failing to connect."
          description: Check the platforms' status pages and the workers' way to the internet.

      - alert: PosternSlotsChurning
        expr: sum(increase(postern_slots_taken_total[15m])) > 3 * sum(postern_slots) + 10
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Slots keep changing hands.
          description: A worker is crashing or missing its heartbeats. Check its restarts, its CPU and the database's latency.

      - alert: PosternRevisionLag
        expr: postern_revision_lag > 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is behind a published policy."
          description: Read its log. A worker of an older release may be unable to compile the revision.

      - alert: PosternBacklog
        expr: postern_backlog > 200
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} conversations are waiting on {{ $labels.instance }}."
          description: The staff console shows whose queues are deep. If it is many tenants', add workers.

      - alert: PosternTurnsFailing
        expr: |
          sum(increase(postern_turns_total{ending="failed"}[10m])) > 10
          and sum(rate(postern_turns_total{ending="failed"}[10m])) / sum(rate(postern_turns_total[10m])) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: More than a quarter of turns fail.
          description: A much-used model provider is down, or the workers cannot reach the internet.
