#!/bin/bash
# Runs one of Heat's own test suites against a new `hearth serve` on the lab, which must be up.
# If HEARTH_DATABASE names an empty database, the service is two API processes and three workers.
# Usage: tools/lab-suite.sh [--suite integration] [--tsv FILE] [REGEX]
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
lab=$root/tools/openstack-lab/openstack-lab
home=$(mktemp -d)
read -ra endpoints < <("$lab" orchestration)

hearth=${HEARTH_BIN:-$root/dist/hearth.js}
command=("$hearth" serve --json --config)
[[ -z ${HEARTH_DATABASE:-} ]] || command=("$root/tools/lab-fleet.mjs" "$hearth")
HEARTH_HOME=$home node "${command[@]}" "$root/tools/lab-service.yaml" >"$home/ready" 2>"$home/log" &
service=$!
trap 'kill $service; "$lab" orchestration "${endpoints[@]}"; echo "The service logged to $home/log."' EXIT

# It prints a line once it listens.
until [[ -s $home/ready ]]; do
  kill -0 $service 2>/dev/null || { trap - EXIT; cat "$home/log" >&2; exit 1; }
  sleep 0.2
done
"$lab" orchestration http://127.0.0.1:8004 http://127.0.0.1:8000
"$lab" tempest "$@"
