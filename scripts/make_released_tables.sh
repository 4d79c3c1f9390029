#!/usr/bin/env bash
# Remakes tests/released/format-1: three 3x3 directories, as the first release writes them.
# Usage: scripts/make_released_tables.sh [BINARY]
# BINARY must be a build of that release. Without it, the release's commit is built.
set -euo pipefail

release=59b6f08
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

dobutsu=${1:-}
if [ -z "$dobutsu" ]; then
  git -C "$root" archive --prefix=source/ "$release" | tar -x -C "$scratch"
  cargo build --release --locked --manifest-path "$scratch/source/Cargo.toml" --target-dir "$scratch/target"
  dobutsu=$scratch/target/release/dobutsu
fi
solve=("$dobutsu" solve --board 3x3 --memory 32MiB --threads 1 --checkpoint-every 0s --dir)

# Whether the run in a directory was stopped in a phase.
stopped_while() {
  "$dobutsu" status --json --dir "$scratch/$1" | grep -q "\"state\":\"interrupted\",\"phase\":\"$1\""
}

"${solve[@]}" "$scratch/finished"
"$dobutsu" stats --reachable --dir "$scratch/finished"

# A limit on a file's size stops the run at the same place each time, with part of a ply written.
(ulimit -f 2400 && "${solve[@]}" "$scratch/solving") || true
stopped_while solving

# A kill at this point leaves some chunk files whole, some staged and most missing.
until [ -d "$scratch/writing" ] && stopped_while writing; do
  rm -rf "$scratch/writing"
  "${solve[@]}" "$scratch/writing" &
  until chunks=("$scratch"/writing/chunks/*.dbs) && [ ${#chunks[@]} -ge 40 ]; do kill -0 $!; done
  kill -KILL $!
  wait $! || true
done

# Half of a history is padding, so it is kept compressed.
zstd --quiet -19 --rm "$scratch"/{solving,writing}/work/history.dbs
fixtures=$root/tests/released/format-1
mkdir -p "$fixtures"
for name in finished solving writing; do
  rm -rf "${fixtures:?}/$name"
  mv "$scratch/$name" "$fixtures"
done
