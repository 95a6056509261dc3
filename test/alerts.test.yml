# Run with: promtool test rules test/alerts.test.yml
# Each case lists every alert that fires, so one that fires wrongly fails it too.
rule_files: [../deploy/alerts.yml]
evaluation_interval: 1m
tests:
  - name: a healthy ledger is quiet through junk and a short outage
    interval: 1m
    input_series:
      - { series: paddle_ledger_database_up, values: 1x10 0 1x50 }
      - { series: paddle_ledger_verified, values: 1x60 }
      - { series: paddle_ledger_database_writable, values: 1x10 0 1x50 }
      - { series: paddle_ledger_deliveries_failing, values: 0x10 1x10 0x40 }
      - { series: paddle_ledger_pending_age_seconds, values: 0x10 70 0x50 }
      - { series: paddle_ledger_push_age_seconds, values: 5x60 }
      - { series: paddle_ledger_last_missed_timestamp_seconds, values: 10x60 }
      - { series: paddle_ledger_last_accepted_timestamp_seconds, values: 20x60 }
      - { series: 'paddle_ledger_attention_items{kind="refund"}', values: 0x60 }
      - { series: 'paddle_ledger_deliveries_total{outcome="accepted"}', values: 0+1x60 }
      - { series: 'paddle_ledger_deliveries_total{outcome="wrong_secret"}', values: 0+9x60 }
      - { series: 'paddle_ledger_deliveries_total{outcome="missing_signature"}', values: 0+9x60 }
      - { series: 'paddle_ledger_deliveries_total{outcome="error"}', values: 0x10 1x50 }
      - { series: 'paddle_ledger_acknowledgement_seconds_bucket{le="0.1"}', values: 0+1x60 }
      - { series: 'paddle_ledger_acknowledgement_seconds_bucket{le="+Inf"}', values: 0+1x60 }
    promql_expr_test:
      - { expr: 'count_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 1h, exp_samples: [] }

  - name: neither app answers
    interval: 1m
    input_series: []
    promql_expr_test:
      - expr: &firing count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - { labels: '{alertname="PaddleLedgerWebhookDown"}', value: 1 }
          - { labels: '{alertname="PaddleLedgerProjectorDown"}', value: 1 }

  - name: the database is away
    interval: 1m
    input_series:
      - { series: paddle_ledger_database_up, values: 0x30 }
      - { series: 'paddle_ledger_deliveries_total{outcome="database_unavailable"}', values: 0+1x30 }
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="PaddleLedgerDatabaseDown"}', value: 1 }
          - { labels: '{alertname="PaddleLedgerDeliveriesFailing"}', value: 1 }

  - name: the secret is wrong, and a check finds what was missed
    interval: 1m
    input_series:
      - { series: paddle_ledger_database_up, values: 1x30 }
      - { series: paddle_ledger_last_missed_timestamp_seconds, values: 20x30 }
      - { series: paddle_ledger_last_accepted_timestamp_seconds, values: 10x30 }
      - { series: 'paddle_ledger_deliveries_total{outcome="accepted"}', values: 5x30 }
      - { series: 'paddle_ledger_deliveries_total{outcome="wrong_secret"}', values: 0+1x30 }
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - { labels: '{alertname="PaddleLedgerWebhooksMissed"}', value: 1 }
          - { labels: '{alertname="PaddleLedgerWrongSecret"}', value: 1 }

  - name: everything is behind, and two projectors raise each alert once
    interval: 1m
    input_series:
      - { series: paddle_ledger_database_up, values: 1x30 }
      - { series: paddle_ledger_verified, values: 0x30 }
      - { series: paddle_ledger_push_age_seconds, values: 0+60x30 }
      - { series: 'paddle_ledger_pending_age_seconds{instance="a"}', values: 0+60x30 }
      - { series: 'paddle_ledger_pending_age_seconds{instance="b"}', values: 0+60x30 }
      - { series: 'paddle_ledger_attention_items{instance="a", kind="refund"}', values: 2x30 }
      - { series: 'paddle_ledger_attention_items{instance="b", kind="refund"}', values: 2x30 }
      - { series: 'paddle_ledger_deliveries_total{outcome="accepted"}', values: 0+1x30 }
      - { series: 'paddle_ledger_acknowledgement_seconds_bucket{le="1"}', values: 0x30 }
      - { series: 'paddle_ledger_acknowledgement_seconds_bucket{le="2"}', values: 0+1x30 }
      - { series: 'paddle_ledger_acknowledgement_seconds_bucket{le="+Inf"}', values: 0+1x30 }
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - { labels: '{alertname="PaddleLedgerProjectionStalled"}', value: 1 }
          - { labels: '{alertname="PaddleLedgerPushStalled"}', value: 1 }
          - { labels: '{alertname="PaddleLedgerSlowAcknowledgements"}', value: 1 }
          - { labels: '{alertname="PaddleLedgerNeedsAttention"}', value: 1 }
          - { labels: '{alertname="PaddleLedgerUnverified"}', value: 1 }
    alert_rule_test:
      - alertname: PaddleLedgerNeedsAttention
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: warning, kind: refund }
            exp_annotations: { summary: 'On the attention list: refund (2).' }

  - name: the disk is full, and one delivery was refused for it
    interval: 1m
    input_series:
      - { series: paddle_ledger_database_up, values: 1x30 }
      - { series: paddle_ledger_database_writable, values: 0x30 }
      - { series: paddle_ledger_deliveries_failing, values: 1x30 }
      - { series: 'paddle_ledger_deliveries_total{outcome="database_unavailable"}', values: 1x30 }
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="PaddleLedgerDatabaseNotWritable"}', value: 1 }
          - { labels: '{alertname="PaddleLedgerRefusalStands"}', value: 1 }
