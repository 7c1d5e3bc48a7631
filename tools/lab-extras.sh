#!/bin/bash
# Adds Aodh's API, which test/catalogue needs, to a running lab. Aodh runs until this script is stopped.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
lab=$root/tools/openstack-lab/openstack-lab
state=${LAB_DIR:-${TMPDIR:-/tmp}/openstack-lab}
port=18042

apt-get install -qq --yes --no-install-recommends python3-aodh
{
  sed -n '/^\[keystone_authtoken\]/,/^service_token_roles_required/p' "$state/etc/glance.conf"
  printf '[database]\nconnection = sqlite:///%s/data/aodh.db\n' "$state"
} >"$state/etc/aodh.conf"
/usr/bin/python3 -c 'from aodh.cmd import storage; storage.dbsync()' --config-file "$state/etc/aodh.conf"

eval "$("$lab" env)"
openstack() { /usr/bin/openstack --os-cloud lab-admin "$@" >/dev/null; }
if ! openstack service show alarming 2>/dev/null; then
  openstack service create --name aodh alarming
  openstack endpoint create --region RegionOne alarming public "http://127.0.0.1:$port"
fi
# Its token check reads only the usual places, such as ~/aodh.conf.
HOME=$state/etc exec uwsgi_python3 --http-socket "127.0.0.1:$port" --need-app --die-on-term --disable-logging \
  --buffer-size 65535 --add-header 'Connection: close' \
  --eval "from aodh.api import app; application = app.build_wsgi_app(['--config-file', '$state/etc/aodh.conf'])"
