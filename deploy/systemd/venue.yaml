# A starting point for /etc/fixvenue/venue.yaml. For a cluster, add kafka and etcd.
comp_id: VENUE
data_dir: /var/lib/fixvenue # the only folder that the units can write in

fix:
  listen: 0.0.0.0:9878
  tls: {cert_file: /etc/fixvenue/venue.crt, key_file: /etc/fixvenue/venue.key}
admin:
  listen: 127.0.0.1:9879

instruments:
  - {symbol: AAPL, tick: 0.01, lot: 1}
sessions:
  - {comp_id: BROKER1, version: FIX.4.4, password_env: BROKER1_SECRET} # set in /etc/fixvenue/secrets.env
