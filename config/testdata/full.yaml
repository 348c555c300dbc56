# Every key that needs no certificate, each away from its default.
comp_id: XVEN
data_dir: ../data
shards: 2
snapshot_every: 1_000
fix:
  listen: ":0"
  private_network: yes
  logon_timeout: 750ms
  write_timeout: 1m
  limits: {requests: {rate: 9000}, logons: {rate: 5, burst: 6}, connections: 7, connections_per_address: 8}
admin:
  listen: "[::1]:0"
  token_env: TEST_SECRET
kafka:
  brokers: [kafka-1.example:9092, 192.0.2.2:9092]
  topic_prefix: markets.xven
  replicas: 1
  sasl: {mechanism: SCRAM-SHA-512, username: venue, password_env: TEST_SECRET}
etcd:
  endpoints: http://etcd.example:2379/
  tls: false
  username: root
  password_env: TEST_SECRET
redis: {address: 127.0.0.1:6379, username: limits, password_env: TEST_SECRET}
firms: [{name: ACME, orders: {rate: 800, burst: 80}}]
instruments:
  - {symbol: BTC-USD, tick: 0.00000001, lot: 89999999999.99999999, shard: 1}
sessions:
  - comp_id: BROKER1
    firm: ACME
    version: FIX.5.0SP2
    role: drop_copy
    password_env: TEST_SECRET
    allow: [192.0.2.7, 198.51.100.0/24, "2001:db8::/32", "::ffff:192.0.2.8"]
    timestamps: nanos
    cancel_on_disconnect: true
    throttle:
      orders: {algorithm: leaky_bucket, rate: 9000000000, queue: 50}
      cancels: {algorithm: sliding_window, rate: 7, burst: 9, cells: 4}
      queries: {algorithm: fixed_window, burst: 3}
      in_flight: 1000000000
