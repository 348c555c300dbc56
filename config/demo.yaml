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
  listen: 127.0.0.1:9879  # the console, the API, /metrics, /healthz and /readyz
  # tls: {cert_file: admin.crt, key_file: admin.key}   # needed to use the API from another machine
  # tokens: [{name: desk, role: operator, token_env: DESK_TOKEN}]

# Without kafka and etcd, the venue embeds a log and etcd under data_dir.
# kafka: {brokers: [127.0.0.1:9092], replicas: 3}
# etcd: {endpoints: [127.0.0.1:2379]}

# shards: 1               # an instrument picks one with `shard: N`, counting from 0
# snapshot_every: 500000

# Without a schedule, the venue trades round the clock and its day ends at midnight UTC.
# schedule: {time_zone: America/New_York, open: "09:30", close: "16:00", days: [mon, tue, wed, thu, fri]}

# A price is a multiple of tick, and a quantity a multiple of lot. An instrument may also have limits, such as
# collar: 5%, max_quantity: 100000 or auto_halt: {move: 10%}. Once it is listed, `fixvenue instruments change` changes it.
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
    # self_trade: allow              # or cancel_newest, cancel_oldest or cancel_both
    # throttle:                      # these are the defaults
    #   orders: {algorithm: token_bucket, rate: 500, burst: 500}
    #   cancels: {rate: 1000}
    #   queries: {rate: 2000}
    #   in_flight: 1000              # requests taken and not yet answered
  - comp_id: BROKER2
    version: FIX.4.2
  - comp_id: BROKER3
    version: FIX.5.0SP2
  - comp_id: COPY1        # gets every report of the firm BROKER1
    version: FIX.4.4
    role: drop_copy
    firm: BROKER1
  - comp_id: DATA1
    version: FIX.4.4
    role: market_data
