# A whole cluster on one machine: ./prepare.sh, docker compose build, docker compose up -d
# Kafka and etcd take no credentials, so they are on a network that only the venue's own containers reach.
name: fixvenue

x-fixvenue: &fixvenue
  image: fixvenue
  pull_policy: never
  restart: unless-stopped # a node exits if it cannot reach Kafka or etcd when it starts
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 45s
  networks: [stores]

x-engine: &engine
  <<: *fixvenue
  depends_on: [kafka-1, kafka-2, kafka-3, etcd-1, etcd-2, etcd-3]
  configs: [{source: venue, target: /etc/fixvenue/venue.yaml}]
  secrets: [venue.crt, venue.key]

x-gateway: &gateway
  <<: *engine
  env_file: secrets/gateway.env
  networks: [stores, members]
  ulimits: {nofile: 65536}

x-kafka: &kafka
  image: apache/kafka:4.1.0
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 45s
  networks: [stores]

x-kafka-settings: &kafka-settings
  CLUSTER_ID: Zml4dmVudWUtY29tcG9zZQ
  KAFKA_PROCESS_ROLES: broker,controller
  KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka-1:9093,2@kafka-2:9093,3@kafka-3:9093
  KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
  KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
  KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
  KAFKA_LOG_DIRS: /var/lib/kafka/data
  KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"

services:
  gateway-1:
    <<: *gateway
    command: [gateway, --config, /etc/fixvenue/venue.yaml, --node, gateway-1, --log-format, json]
    ports: ["127.0.0.1:9878:9878", "127.0.0.1:9879:9879"]
    volumes: ["gateway-1:/var/lib/fixvenue"] # only the index for searches
  gateway-2:
    <<: *gateway
    command: [gateway, --config, /etc/fixvenue/venue.yaml, --node, gateway-2, --log-format, json]
    ports: ["127.0.0.1:9880:9878", "127.0.0.1:9881:9879"]
    volumes: ["gateway-2:/var/lib/fixvenue"] # only the index for searches
  engine-a:
    <<: *engine
    command: [engine, --config, /etc/fixvenue/venue.yaml, --node, engine-a, --log-format, json]
  engine-b:
    <<: *engine
    command: [engine, --config, /etc/fixvenue/venue.yaml, --node, engine-b, --log-format, json]

  kafka-1:
    <<: *kafka
    environment: {<<: *kafka-settings, KAFKA_NODE_ID: 1, KAFKA_ADVERTISED_LISTENERS: "PLAINTEXT://kafka-1:9092"}
    volumes: ["kafka-1:/var/lib/kafka/data"]
  kafka-2:
    <<: *kafka
    environment: {<<: *kafka-settings, KAFKA_NODE_ID: 2, KAFKA_ADVERTISED_LISTENERS: "PLAINTEXT://kafka-2:9092"}
    volumes: ["kafka-2:/var/lib/kafka/data"]
  kafka-3:
    <<: *kafka
    environment: {<<: *kafka-settings, KAFKA_NODE_ID: 3, KAFKA_ADVERTISED_LISTENERS: "PLAINTEXT://kafka-3:9092"}
    volumes: ["kafka-3:/var/lib/kafka/data"]

  # The binary has etcd's server in it.
  etcd-1:
    <<: *fixvenue
    build: {context: ../.., dockerfile: deploy/docker/Dockerfile} # for every service with this image
    command: [etcd-member, /etc/fixvenue/etcd.yaml]
    configs: [{source: etcd-1, target: /etc/fixvenue/etcd.yaml}]
    volumes: ["etcd-1:/var/lib/fixvenue"]
  etcd-2:
    <<: *fixvenue
    command: [etcd-member, /etc/fixvenue/etcd.yaml]
    configs: [{source: etcd-2, target: /etc/fixvenue/etcd.yaml}]
    volumes: ["etcd-2:/var/lib/fixvenue"]
  etcd-3:
    <<: *fixvenue
    command: [etcd-member, /etc/fixvenue/etcd.yaml]
    configs: [{source: etcd-3, target: /etc/fixvenue/etcd.yaml}]
    volumes: ["etcd-3:/var/lib/fixvenue"]

networks:
  stores: {internal: true}
  members: {}

configs:
  venue: {file: venue.yaml}
  etcd-1: {file: etcd-1.yaml}
  etcd-2: {file: etcd-2.yaml}
  etcd-3: {file: etcd-3.yaml}

secrets:
  venue.crt: {file: secrets/venue.crt}
  venue.key: {file: secrets/venue.key}

volumes: {gateway-1: {}, gateway-2: {}, kafka-1: {}, kafka-2: {}, kafka-3: {}, etcd-1: {}, etcd-2: {}, etcd-3: {}}
