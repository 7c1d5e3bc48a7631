#!/usr/bin/env bash
# Packs the built command, installs it in an empty folder, and runs what loads each of its dependencies.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf "$work"' EXIT

# A copy without scripts, so that packing does not build again.
mkdir "$work/source"
cp -r "$checkout"/{package.json,dist,examples} "$work/source"
cd "$work/source"
npm pkg delete scripts
tarball=$work/source/$(npm pack --silent)

cd "$work"
npm install --silent --no-audit --no-fund --prefix "$work" "$tarball"
unset $(compgen -e | grep -E '^(OS|HEARTH)_')
export PATH=$work/node_modules/.bin:$PATH HEARTH_HOME=$work/state
# A deprecation is a warning on every user's screen today, and a failure on a later Node.
export NODE_OPTIONS=--throw-deprecation
template=node_modules/hearth/examples/web/web.yaml

hearth validate "$template"
hearth graph -t "$template" | grep '</svg>'
hearth up web -t "$template" --sandbox --yes --json >/dev/null
hearth plan web -t "$template" --sandbox --exit-code
hearth down web --sandbox --yes --json >/dev/null

# The service gives the command a cloud to log in to over HTTP.
HEARTH_HOME=$work/service hearth serve --sandbox --port 0 --cfn-port 0 --json >running.json 2>service.log &
until [ -s running.json ]; do
  kill -0 $! || { cat service.log; exit 1; }
  sleep 0.2
done
login() { node -p "require('./running.json').login.$1"; }
OS_AUTH_URL=$(login authUrl) OS_USERNAME=$(login username) OS_PASSWORD=$(login password) OS_PROJECT_NAME=$(login project) \
  hearth list
kill $!
wait $!

echo "The package works on Node $(node --version)."
