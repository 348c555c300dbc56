# Scrapes a `fixvenue up` on this machine. For a cluster, list the admin port of every gateway and engine.
global: {scrape_interval: 5s, evaluation_interval: 5s}
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: fixvenue
    # With admin.tls:
    # scheme: https
    # tls_config: {ca_file: ca.crt}
    static_configs:
      - targets: [127.0.0.1:9879]
