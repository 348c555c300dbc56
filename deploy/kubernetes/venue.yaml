comp_id: VENUE
data_dir: /var/lib/fixvenue

fix:
  listen: 0.0.0.0:9878
  tls: {cert_file: /etc/fixvenue/fix-tls/tls.crt, key_file: /etc/fixvenue/fix-tls/tls.key}
admin:
  listen: 0.0.0.0:9879
  tls: {cert_file: /etc/fixvenue/admin-tls/tls.crt, key_file: /etc/fixvenue/admin-tls/tls.key}
  tokens:
    - {name: operations, role: operator, token_env: OPERATOR_TOKEN}
    - {name: compliance, role: compliance, token_env: COMPLIANCE_TOKEN}

kafka:
  brokers: [kafka-1.example:9093, kafka-2.example:9093, kafka-3.example:9093]
  tls: {ca_file: /etc/fixvenue/stores-ca/ca.crt}
  sasl: {mechanism: scram-sha-512, username: fixvenue, password_env: KAFKA_SECRET}
etcd:
  endpoints: [etcd-1.example:2379, etcd-2.example:2379, etcd-3.example:2379]
  tls: {ca_file: /etc/fixvenue/stores-ca/ca.crt}
  username: fixvenue
  password_env: ETCD_SECRET

instruments:
  - {symbol: AAPL, tick: 0.01, lot: 1}
sessions:
  - {comp_id: BROKER1, version: FIX.4.4, password_env: BROKER1_SECRET}
