#!/usr/bin/env bash
# Usage: dist.sh FOLDER OS/ARCH...
# Writes an archive for each target into FOLDER, and SHA256SUMS for them.
set -euo pipefail
if (($# < 2)); then
	echo "usage: $0 FOLDER OS/ARCH..." >&2
	exit 2
fi
mkdir -p "$1"
out=$(cd "$1" && pwd)
shift
cd "$(dirname "$0")/.."

version=$(git describe --tags --always --dirty)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
archives=()
for target in "$@"; do
	name=fixvenue-${version//\//-}-${target/\//-}
	mkdir "$stage/$name"
	(
		export GOOS=${target%/*} GOARCH=${target#*/}
		CGO_ENABLED=0 go build -buildvcs=true -trimpath -ldflags=-w -o "$stage/$name/fixvenue" ./cmd/fixvenue
		deploy/notices.sh >"$stage/$name/THIRD-PARTY-NOTICES.txt"
	)
	# Only what Git tracks, so that no secret made under deploy/ is shipped.
	git ls-files -z README.md 'LICENSE*' docs deploy | tar -cf - --null -T - | tar -xf - -C "$stage/$name"
	COPYFILE_DISABLE=1 tar -czf "$out/$name.tar.gz" --owner=0 --group=0 -C "$stage" "$name"
	archives+=("$name.tar.gz")
done

cd "$out"
if command -v sha256sum >/dev/null; then sum=(sha256sum); else sum=(shasum -a 256); fi
"${sum[@]}" "${archives[@]}" | tee SHA256SUMS
