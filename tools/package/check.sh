#!/usr/bin/env bash
# Installs what "npm run package" has built, in each way that the manual offers, and uses it.
# It needs root, debootstrap and a Debian mirror. The git URL is that of this checkout's last commit.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
checkout=$(dirname "$(dirname "$here")")
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT

check_in_debian() {
  local root=$work/debian mirror
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
  unshare --mount debootstrap --variant=minbase trixie "$root" "$mirror" >/dev/null
  cp -r "$checkout/packages" "$here/check-in-debian.sh" "$root/srv"
  # The mount and every process end with these namespaces.
  unshare --mount --pid --fork --mount-proc="$root/proc" \
    chroot "$root" env -i HOME=/root PATH=/usr/local/bin:/usr/sbin:/usr/bin bash /srv/check-in-debian.sh
}

# Arguments: what to install, and any options for npm.
check_with_npm() {
  local prefix
  prefix=$(mktemp -d -p "$work")
  cd "$prefix"
  # As a variable, the prefix also holds for the npm that the package's own scripts run.
  if [ "${2:-}" = --global ]; then export npm_config_prefix=$prefix; else echo '{}' >package.json; fi
  npm install --loglevel=error --no-audit --no-fund "$@"
  local hearth=$prefix/node_modules/.bin/hearth
  [ "${2:-}" != --global ] || hearth=$prefix/bin/hearth
  "$hearth" init shop >/dev/null
  HEARTH_HOME=$prefix/state "$hearth" up --project shop/hearth.yaml --sandbox --yes 2>&1 | grep '^address = '
  echo "ok: npm install $*"
}

check_in_debian
for source in "$checkout"/packages/*.tgz "git+file://$checkout#$(git -C "$checkout" rev-parse HEAD)"; do
  (check_with_npm "$source")
  (check_with_npm "$source" --global)
done
