# The Compose cluster's venue. prepare.sh makes the certificate and the secrets.
comp_id: VENUE
data_dir: /var/lib/fixvenue

fix:
  listen: 0.0.0.0:9878
  tls: &tls {cert_file: /run/secrets/venue.crt, key_file: /run/secrets/venue.key}
admin:
  listen: 0.0.0.0:9879
  tls: *tls
  tokens:
    - {name: operations, role: operator, token_env: OPERATOR_TOKEN}
    - {name: compliance, role: compliance, token_env: COMPLIANCE_TOKEN}

kafka: {brokers: [kafka-1:9092, kafka-2:9092, kafka-3:9092]}
etcd: {endpoints: [etcd-1:2379, etcd-2:2379, etcd-3:2379]}

instruments:
  - {symbol: AAPL, tick: 0.01, lot: 1}
  - {symbol: MSFT, tick: 0.01, lot: 1}
sessions:
  - {comp_id: BROKER1, version: FIX.4.4, password_env: BROKER1_SECRET}
  - {comp_id: BROKER2, version: FIX.4.2, password_env: BROKER2_SECRET}
