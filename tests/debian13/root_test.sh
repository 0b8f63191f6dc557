#!/usr/bin/env bash
# Follows the README in a new Debian 13 root, and compares the result with that of a build from
# this machine: root_test.sh MRCLEAN
set -euo pipefail

mrclean=$(realpath "$1")
cd "$(dirname "$0")/../.."
top=$(mktemp -d -p /var/tmp)
trap 'rm -rf --one-file-system "$top"' EXIT

debootstrap --variant=minbase trixie "$top/root" >"$top/log" || {
  tail "$top/log"
  exit 1
}
# The root is thrown away, so dpkg need not sync it.
echo force-unsafe-io >"$top/root/etc/dpkg/dpkg.cfg.d/no-sync"
mkdir "$top/root/mrclean"
git ls-files -z --cached --others --exclude-standard |
  tar --null --files-from - --ignore-failed-read --create | tar -C "$top/root/mrclean" --extract

# The build is not optimised, which halves its time.
unshare --mount-proc --pid --fork --root "$top/root" --wd /mrclean \
  env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin HOME=/root CMAKE_BUILD_TYPE=None CXXFLAGS=-Werror bash -ec '
    ./dev run bike testdata/bike.tsv -o by-city
    cmake --install build
    mrclean profile testdata/orders.csv --suggest >orders.recipe
    mrclean run -f orders.recipe testdata/orders.csv -o orders.csv' >"$top/log" 2>&1 || {
  tail -n 60 "$top/log"
  exit 1
}

"$mrclean" bike testdata/bike.tsv -q -o "$top/by-city"
diff -r "$top/by-city" "$top/root/mrclean/by-city"
"$mrclean" run -f "$top/root/mrclean/orders.recipe" testdata/orders.csv -q |
  cmp - "$top/root/mrclean/orders.csv"
