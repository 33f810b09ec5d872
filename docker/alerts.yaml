# Prometheus rules. docs/operations.md says what to do about each.
# They expect this scrape:
#   - job_name: telerehab
#     scheme: https
#     authorization: { credentials_file: /etc/prometheus/telerehab-token }
#     static_configs: [{ targets: [rehab.example.org] }]
groups:
  - name: telerehab
    rules:
      - alert: TelerehabDown
        expr: up{job="telerehab"} == 0
        for: 2m
      - alert: PlansAreLate
        expr: telerehab_oldest_job_age_seconds{queue="planning"} > 300
      - alert: LearningIsLate
        expr: telerehab_oldest_job_age_seconds{queue="learning"} > 3600
      - alert: NightWasMissed
        expr: telerehab_last_run_age_seconds{kind="retrain"} > 36 * 3600
      - alert: JobsAreParked
        expr: telerehab_jobs_parked > 0
      - alert: TrainingFailed
        expr: telerehab_training_failed > 0
