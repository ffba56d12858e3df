# The Prometheus of docker-compose.yml.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - rules.yml

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["alertmanager:9093"]

scrape_configs:
  - job_name: embertap
    basic_auth: {username: prometheus, password_file: /run/embertap/token}
    static_configs:
      - targets: ["embertap:8470"]
