#!/usr/bin/env bash
# Times one probe beside clausecker/dobutsu's, and random stored positions: streamed through the
# command, and in the library one by one and as a batch.
# Needs hyperfine and GNU time.
set -euo pipefail
if [ $# -ne 3 ]; then
  echo "usage: $0 PEER_DOBUTSU PEER_TABLE TABLE_DIR" >&2
  exit 2
fi
peer=$1 peer_table=$2
export DOBUTSU_DIR=$3
dobutsu=${DOBUTSU_BIN:-target/release/dobutsu}
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# Both need a shell for their input, and hyperfine takes the shell's time off.
hyperfine --warmup 3 "'$dobutsu' probe" "echo 'show lines' | '$peer' -t '$peer_table'"
command time -f 'one probe: %M KiB' "$dobutsu" probe >/dev/null

# The rules alone decide distances 0 and 1, so those are not stored.
"$dobutsu" export --sample 1000000 |
  awk -F, 'NR > 1 && ($3 == "draw" || $4 > 1) { print $1 }' >"$scratch/stored"
command time -f "$(wc -l <"$scratch/stored") stored positions: %e s, %M KiB" \
  "$dobutsu" probe - <"$scratch/stored" >/dev/null
cargo bench --quiet --bench lookups <"$scratch/stored"
