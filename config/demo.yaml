# A fixvenue configuration. `fixvenue config check` reports every mistake in it, and `fixvenue up` runs it.
# docs/configuration.md describes every key. Relative paths start from this file's folder.

comp_id: VENUE            # members send it as TargetCompID (56)
data_dir: ./venue-data    # orders, trades and FIX messages are kept here

fix:
  # On any address but loopback, every session needs a password or a client certificate,
  # and a password needs tls or private_network.
  listen: 127.0.0.1:9878
  # tls: {cert_file: venue.crt, key_file: venue.key, client_ca_file: members-ca.crt}
  # private_network: false
  # logon_timeout: 5s
  # write_timeout: 10s

admin:
  listen: 127.0.0.1:9879  # /healthz and /readyz

# Without kafka and etcd, the venue embeds a log and etcd under data_dir.
# kafka: {brokers: [127.0.0.1:9092], replicas: 3}
# etcd: {endpoints: [127.0.0.1:2379]}

# shards: 1               # an instrument picks one with `shard: N`, counting from 0
# snapshot_every: 500000

# A price is a multiple of tick, and a quantity a multiple of lot. Neither changes once the symbol is listed.
instruments:
  - {symbol: AAPL, tick: 0.01, lot: 1}
  - {symbol: MSFT, tick: 0.01, lot: 1}
  - {symbol: EUR/USD, tick: 0.00001, lot: 1000}
  - {symbol: BTC-USD, tick: 0.5, lot: 0.0001}

sessions:
  - comp_id: BROKER1      # the member sends it as SenderCompID (49)
    version: FIX.4.4      # FIX.4.2, FIX.4.4 or FIX.5.0SP2
    # firm: ACME
    # password_env: BROKER1_SECRET   # or password_hash, from `fixvenue passwd`
    # certificate_name: broker1      # the common name in its client certificate
    # allow: [127.0.0.1, 10.1.0.0/16]
    # timestamps: millis             # seconds, millis, micros or nanos
    # cancel_on_disconnect: false
    # throttle:                      # these are the defaults
    #   orders: {algorithm: token_bucket, rate: 500, burst: 500}
    #   cancels: {rate: 1000}
    #   queries: {rate: 2000}
    #   in_flight: 1000              # requests taken and not yet answered
  - comp_id: BROKER2
    version: FIX.4.2
  - comp_id: BROKER3
    version: FIX.5.0SP2
