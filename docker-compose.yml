# Embertap with Kafka, Prometheus, Alertmanager and Grafana, on one machine. docs/how-to/deploying.md explains it.
name: embertap

services:
  kafka:
    image: apache/kafka:4.1.0
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      # Jobs on this machine use HOST, and the other containers INSIDE.
      KAFKA_LISTENERS: HOST://0.0.0.0:9092,INSIDE://0.0.0.0:19092,CONTROLLER://localhost:19093
      KAFKA_ADVERTISED_LISTENERS: HOST://localhost:9092,INSIDE://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:19093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: ["CMD", "bash", "-c", "</dev/tcp/localhost/19092"]
      interval: 5s
      retries: 30

  # Makes the service's token on the first start, for the service and Prometheus to read.
  login:
    build: .
    user: root
    network_mode: none
    entrypoint: ["sh", "-c"]
    command: ["test -s /run/embertap/token || od -An -N24 -tx1 /dev/urandom | tr -d ' \\n' >/run/embertap/token"]
    volumes: ["login:/run/embertap"]

  embertap:
    build: .
    restart: unless-stopped
    depends_on:
      kafka: {condition: service_healthy}
      login: {condition: service_completed_successfully}
    ports: ["127.0.0.1:8470:8470"]
    environment:
      EMBERTAP_KAFKA_BOOTSTRAP_SERVERS: kafka:19092
      EMBERTAP_HTTP_PUBLIC_URL: http://localhost:8470
      EMBERTAP_HTTP_TOKEN_FILE: /run/embertap/token
      EMBERTAP_TOPIC_PARTITIONS: 4
    volumes: ["embertap:/var/lib/embertap", "login:/run/embertap:ro"]
    mem_limit: 2g
    stop_grace_period: 30s
    healthcheck:
      test: ["CMD", "bash", "-c", "exec 3<>/dev/tcp/localhost/8470 && printf 'GET /readyz HTTP/1.0\\r\\n\\r\\n' >&3 && grep -qx ok <&3"]
      interval: 5s
      retries: 30

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    command:
      - --config.file=/etc/embertap/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --web.external-url=http://localhost:9090
    volumes: ["./prometheus:/etc/embertap:ro", "prometheus:/prometheus", "login:/run/embertap:ro"]

  alertmanager:
    image: prom/alertmanager:v0.28.1
    restart: unless-stopped
    ports: ["127.0.0.1:9093:9093"]
    command:
      - --config.file=/etc/embertap/${ALERTMANAGER_CONFIG:-alertmanager-trial.yml}
      - --storage.path=/alertmanager
      - --web.external-url=http://localhost:9093
      - --cluster.listen-address=
    volumes: ["./prometheus:/etc/embertap:ro", "alertmanager:/alertmanager"]
    # It looks for secrets/ from here, not from its configuration file.
    working_dir: /etc/embertap

  grafana:
    image: grafana/grafana:12.1.1
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/embertap-fleet.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    volumes:
      - ./grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro

  examples:
    profiles: [examples]
    build: {context: ., target: examples}
    depends_on:
      embertap: {condition: service_healthy}
    init: true
    command: ["demo", "--bootstrap-servers", "kafka:19092"]

volumes:
  kafka:
  login:
  embertap:
  prometheus:
  alertmanager:
