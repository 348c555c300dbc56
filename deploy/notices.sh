#!/usr/bin/env bash
# Prints the licences and notices of Go and of each module that is linked into fixvenue for $GOOS and $GOARCH.
set -euo pipefail
shopt -s nullglob nocaseglob
cd "$(dirname "$0")/.."

section() {
	local name=$1 found=
	shift
	for dir in "$@"; do
		for file in "$dir"/{licen[cs]e,copying,notice,patents}*; do
			[[ -f $file && $file != *.go ]] || continue
			printf '\n======== %s: %s ========\n\n' "$name" "${file#"$1"/}"
			cat "$file"
			found=yes
		done
	done
	if [[ ! $found ]]; then
		echo "$name has no licence file in $1" >&2
		exit 1
	fi
}

echo "fixvenue includes the software below. The source of each module is at its path and version, through \`go mod download\`."
echo "This product includes software developed by quickfixengine.org (http://www.quickfixengine.org/)."

goroot=$(go env GOROOT)
[[ -e $goroot/LICENSE ]] || goroot=$(dirname "$goroot") # where Homebrew keeps it
section "Go $(go env GOVERSION)" "$goroot"

# A package may have a licence of its own, in its folder or in one between it and its module's.
packages=$(CGO_ENABLED=0 go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}}|{{.Dir}}|{{$.Dir}}{{end}}{{end}}' ./cmd/fixvenue)
for module in $(cut -d'|' -f1 <<<"$packages" | sort -u); do
	dirs=()
	while IFS= read -r dir; do dirs+=("$dir"); done < <(
		grep -F "$module|" <<<"$packages" | while IFS='|' read -r name root dir; do
			[[ $name == "$module" ]] || continue
			while echo "$dir" && [[ $dir != "$root" ]]; do dir=${dir%/*}; done
		done | LC_ALL=C sort -u
	)
	section "$module" "${dirs[@]}"
done
