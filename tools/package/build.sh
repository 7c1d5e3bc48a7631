#!/usr/bin/env bash
# Builds the npm tarball, the Linux archive and the Debian package into packages/.
# The last two carry the Node.js that runs this script. With --fast, they are compressed less.
set -euo pipefail
umask 022
here=$(cd "$(dirname "$0")" && pwd)
checkout=$(dirname "$(dirname "$here")")
output=$checkout/packages

refuse() {
  echo "package: $1" >&2
  exit 1
}

case ${1:-} in
  '') level=9 ;;
  --fast) level=1 ;;
  *) refuse 'the only option is --fast' ;;
esac

cd "$checkout"
version=$(node -p "require('./package.json').version")
node=$(node -p process.execPath)
node_prefix=$(dirname "$(dirname "$node")")
[ "$(node -p process.config.variables.node_shared_openssl)" = false ] ||
  refuse "$node needs shared libraries that other machines lack. Use a build from nodejs.org or NodeSource."
node_licence=$node_prefix/LICENSE
[ -f "$node_licence" ] || node_licence=$node_prefix/share/doc/nodejs/LICENSE
[ -f "$node_licence" ] || refuse "Node's LICENSE, which the packages must carry, is not in $node_prefix."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
name=hearth-$version-linux-$(node -p process.arch)
# The archive's folder, which is laid out like /usr.
prefix=$work/$name

# The other packages are made from the tarball, so all three hold the same build.
pack_tarball() {
  npm pack --silent --pack-destination "$output" >/dev/null
  tar -xzf "$output/hearth-$version.tgz" -C "$work"
}

install_program() {
  local program=$prefix/lib/hearth
  install -D "$node" "$program/node"
  install -D "$here/hearth" "$prefix/bin/hearth"
  mv "$work"/package/{dist,package.json} "$program"
  cp package-lock.json "$program"
  (cd "$program" && npm ci --silent --omit=dev --ignore-scripts --no-audit --no-fund)
  rm -rf "$program/package-lock.json" "$program"/node_modules/@libsql/*-musl
}

install_documents() {
  install -Dm644 LICENSE "$prefix/share/doc/hearth/copyright"
  install -Dm644 "$node_licence" "$prefix/share/doc/hearth/copyright.node"
  mv "$work/package" "$prefix/share/hearth"
  npx esbuild "$here/manual-pages.ts" --bundle --platform=node --format=esm --packages=external --splitting \
    --log-level=warning --outdir="$prefix/lib/hearth/generator"
  node "$prefix/lib/hearth/generator/manual-pages.js" "$prefix/share/man/man1"
  rm -r "$prefix/lib/hearth/generator"
  gzip -9n "$prefix"/share/man/man1/*.1
}

install_completion() {
  local hearth=$prefix/bin/hearth share=$prefix/share
  mkdir -p "$share"/{bash-completion/completions,zsh/vendor-completions,fish/vendor_completions.d}
  "$hearth" completion bash >"$share/bash-completion/completions/hearth"
  "$hearth" completion fish >"$share/fish/vendor_completions.d/hearth.fish"
  # zsh loads the file at the first Tab, which the file must then answer too.
  printf '#compdef hearth\n%s\n_hearth "$@"\n' "$("$hearth" completion zsh)" >"$share/zsh/vendor-completions/_hearth"
}

pack_archive() {
  chmod -R u+w,go=rX "$prefix"
  tar -c --owner=0 --group=0 --sort=name -C "$work" "$name" | gzip "-$level" >"$output/$name.tar.gz"
}

pack_debian() {
  local root=$work/debian
  mkdir "$root"
  mv "$prefix" "$root/usr"
  cp -r "$here/debian/." "$root"
  cat >>"$root/DEBIAN/control" <<END
Version: ${version/-/\~}
Architecture: $(dpkg --print-architecture)
Installed-Size: $(du -sk "$root/usr" | cut -f1)
END
  (cd "$root" && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)
  chmod -R u+w,go=rX "$root"
  dpkg-deb --root-owner-group -Zgzip "-z$level" --build "$root" "$output" >/dev/null
}

rm -rf "$output"
mkdir "$output"
pack_tarball
install_program
install_documents
install_completion
pack_archive
pack_debian
cd "$output"
sha256sum hearth* | tee SHA256SUMS
