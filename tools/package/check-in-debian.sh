#!/usr/bin/env bash
# The part of check.sh that runs inside a bare Debian, which it changes. The packages are in /srv/packages.
set -euo pipefail
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
cd /srv/packages
sha256sum --check --quiet SHA256SUMS
[ -z "$(command -v node nodejs)" ]

as_service_user() { runuser -u hearth -- env HEARTH_HOME=/var/lib/hearth "$@"; }

apt_get() { DEBIAN_FRONTEND=noninteractive apt-get -qq -o Dpkg::Use-Pty=0 --yes --no-install-recommends "$@" >/dev/null; }

# Runs the unit's own command as its user, until it listens.
start_service() {
  local command
  command=$(sed -n 's/^ExecStart=//p' /usr/lib/systemd/system/hearth.service)
  coproc SERVICE {
    exec setpriv --reuid=hearth --regid=hearth --init-groups \
      env HOME=/var/lib/hearth HEARTH_HOME=/var/lib/hearth SERVE_OPTIONS='--sandbox --port 0 --json' sh -c "exec $command"
  }
  local pid=$SERVICE_PID
  read -r -t 120 <&"${SERVICE[0]}"
  kill "$pid"
  wait "$pid"
}

mkdir -p /opt/hearth
tar -xzf hearth-*-linux-*.tar.gz -C /opt/hearth --strip-components=1
ln -s /opt/hearth/bin/hearth /usr/local/bin/hearth
example=share/hearth/examples/web/web.yaml
hearth up web -t "/opt/hearth/$example" --sandbox --yes 2>&1 | grep '^url = '
hearth graph -t "/opt/hearth/$example" | grep -c '</svg>' >/dev/null
rm -r /usr/local/bin/hearth /opt/hearth
hash -r
echo 'ok: the archive'

apt_get install ./hearth_*.deb
[ -z "$(command -v node nodejs)" ]
hearth plan web -t "/usr/$example" --sandbox --exit-code
as_service_user hearth up web -t "/usr/$example" --sandbox --yes 2>&1 | grep '^url = '
[ "$(stat -c '%U:%G %a' /etc/hearth /var/lib/hearth | xargs)" = 'root:hearth 750 hearth:hearth 700' ]
start_service
echo 'ok: the package'

apt_get install systemd man-db
systemd-analyze verify --recursive-errors=no hearth.service hearth-worker.service
man hearth-up | grep -e --allow-data-loss >/dev/null
warnings=$(man --warnings -l /usr/share/man/man1/hearth* 2>&1 >/dev/null)
[ -z "$warnings" ] || { echo "$warnings" >&2 && exit 1; }
source /usr/share/bash-completion/completions/hearth
COMP_LINE='hearth vali' COMP_POINT=11 _hearth || true
[ "${COMPREPLY[*]}" = validate ]
echo 'ok: the units, the manual pages and the completion'

# The next release is this one with a higher version.
dpkg-deb --raw-extract hearth_*.deb /tmp/next
sed -i 's/^Version: .*/&+next/' /tmp/next/DEBIAN/control
dpkg-deb -Znone --build /tmp/next /tmp/next.deb >/dev/null
echo 'log_level: warn' >>/etc/hearth/service.yaml
before=$(as_service_user hearth resources web --sandbox --json)
apt_get install /tmp/next.deb
[[ $(dpkg-query --show hearth) == *+next ]]
[ "$(as_service_user hearth resources web --sandbox --json)" = "$before" ]
as_service_user hearth plan web -t "/usr/$example" --sandbox --exit-code
grep -q '^log_level: warn' /etc/hearth/service.yaml
start_service
echo 'ok: an upgrade keeps the state and the configuration'

apt_get purge hearth
[ ! -e /usr/lib/hearth ]
apt_get install ./hearth_*.deb
[ "$(as_service_user hearth resources web --sandbox --json)" = "$before" ]
echo 'ok: a purge keeps the state'
