rule_files: [alerts.yml]
tests:
  - name: a healthy installation with one tenant's broken model wakes nobody
    interval: 1m
    input_series:
      - { series: 'up{job="postern-server"}', values: 1x40 }
      - { series: 'up{job="postern-worker", instance="a"}', values: 1x40 }
      - { series: 'up{job="postern-worker", instance="b"}', values: 0x40 }
      - { series: 'postern_slots{status="connected"}', values: 99x40 }
      - { series: 'postern_slots{status="degraded"}', values: 1x40 }
      - { series: postern_slots_taken_total, values: 0x20 100x20 }
      - { series: 'postern_turns_total{ending="done"}', values: 0+100x40 }
      - { series: 'postern_turns_total{ending="failed"}', values: 0+5x40 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 30m, exp_samples: [] }

  - name: every alert fires on its fault
    interval: 1m
    input_series:
      - { series: 'up{job="postern-worker"}', values: 0x40 }
      - { series: 'postern_dependency_up{dependency="database"}', values: 0x40 }
      - { series: 'postern_dependency_up{dependency="redis"}', values: 0x40 }
      - { series: postern_slots_unheld, values: 3x40 }
      - { series: 'postern_slots{status="degraded"}', values: 10x40 }
      - { series: postern_slots_taken_total, values: 0+10x40 }
      - { series: postern_revision_lag, values: 1x40 }
      - { series: postern_backlog, values: 500x40 }
      - { series: 'postern_turns_total{ending="failed"}', values: 0+5x40 }
    promql_expr_test:
      - expr: count(ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{ labels: "{}", value: 10 }]
