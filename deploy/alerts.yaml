# Prometheus alert rules for the failures in docs/operations.md. They find the workers by their metrics, in any job.
groups:
  - name: nvstream
    rules:
      - alert: NvstreamNoWorker
        expr: absent(nvstream_seconds_since_progress)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No worker is up. The last line of a worker's log names the cause and the remedy.
      - alert: NvstreamWorkerRestarting
        expr: changes(process_start_time_seconds[15m]) >= 3 and last_over_time(nvstream_seconds_since_progress[15m])
        labels: {severity: critical}
        annotations:
          summary: A worker keeps exiting. The last line of its log names the cause and the remedy.
      - alert: NvstreamWorkerStalled
        expr: nvstream_seconds_since_progress > 120
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A worker can neither finish its batch nor commit it. Check the brokers, then restart it.
      - alert: NvstreamNoBroker
        expr: nvstream_broker_reachable == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No broker answers a worker, at the addresses that it knows or those of --broker.
      - alert: NvstreamInputExpired
        # A worker counts these as it starts, often before its first scrape, so increase() would miss them.
        expr: nvstream_expired_records_total > 0 unless nvstream_expired_records_total == nvstream_expired_records_total offset 1h
        labels: {severity: critical}
        annotations:
          summary: Kafka deleted input that no worker had read. The log has its offsets; send it again.
      - alert: NvstreamFallingBehind
        expr: sum by (job) (nvstream_lag_records) > 10000 and sum by (job) (delta(nvstream_lag_records[10m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Input arrives faster than it is normalized. Add workers before its retention runs out.
      - alert: NvstreamDeadLetters
        expr: sum by (job) (increase(nvstream_dead_letters_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Records were refused. See `nvstream watch dead`, mend the cause, and replay.
      - alert: NvstreamTransactionsFailing
        expr: increase(nvstream_failed_transactions_total[15m]) > 10
        labels: {severity: warning}
        annotations:
          summary: A worker's transactions keep failing, so it reads its input again and again.
      - alert: NvstreamVocabularyFull
        expr: max by (job) (nvstream_vocabulary_full) == 1
        labels: {severity: warning}
        annotations:
          summary: Learning has stopped. Run `nvstream rejudge` with a higher --max-vocabulary.
      - alert: NvstreamLexiconStale
        expr: min by (job) (nvstream_lexicon_version) < max by (job) (nvstream_lexicon_version offset 5m)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A worker's lexicon is older than another's was five minutes ago.
