#!/usr/bin/env bash
# Makes the Compose cluster's certificate, passwords and tokens in secrets/, beside this file. Needs openssl.
set -euo pipefail
cd "$(dirname "$0")"
if [[ -e secrets ]]; then
	echo "$PWD/secrets exists; remove it to make new ones" >&2
	exit 1
fi

# The folder keeps other users out. The files must be readable by the containers' user, who is not their owner.
mkdir -m 700 secrets
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 365 -subj /CN=fixvenue \
	-addext subjectAltName=DNS:localhost,IP:127.0.0.1,DNS:gateway-1,DNS:gateway-2,DNS:engine-a,DNS:engine-b \
	-keyout secrets/venue.key -out secrets/venue.crt
chmod 644 secrets/venue.key secrets/venue.crt
for name in OPERATOR_TOKEN COMPLIANCE_TOKEN BROKER1_SECRET BROKER2_SECRET; do
	echo "$name=$(openssl rand -hex 16)"
done >secrets/gateway.env
echo "the passwords and tokens are in $PWD/secrets/gateway.env"
