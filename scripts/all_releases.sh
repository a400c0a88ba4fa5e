#!/bin/sh
# Installs under DIR the releases that Debian's packages leave out, writes the differences between all releases anew,
# and measures `upgrade` from each to every later one. It needs micromamba, what .ci/run installs, and 4 GB.
#
#     scripts/all_releases.sh DIR [OPTION of tests/upgrade/measuring.py]...
set -eu
mkdir -p "${1:?usage: scripts/all_releases.sh DIR [OPTION]...}/bin" "$1/22"
folder=$(cd "$1" && pwd)
shift
cd "$(dirname "$0")/.."

for release in 17 20 21; do
  [ -d "$folder/$release/include" ] || micromamba create -y -q -p "$folder/$release" -c conda-forge "mlir=$release"
  ln -sf "$folder/$release/bin/mlir-opt" "$folder/bin/mlir-opt-$release"
done
# These packages conflict with LLVM 22's, so they are unpacked and not installed.
for release in 16 19; do
  [ -d "$folder/$release/include" ] || (
    mkdir -p "$folder/$release" && cd "$folder/$release"
    apt-get download -qq "libmlir-$release-dev"
    dpkg -x libmlir-*.deb . && ln -s "usr/lib/llvm-$release/include" include
  )
done
ln -sfn /usr/lib/llvm-22/include "$folder/22/include"

PATH="$folder/bin:$PATH"
python scripts/generate_releases.py "$folder"
python -m pytest -q tests/upgrade/test_upgrade_complete.py
python tests/upgrade/measuring.py "$@"
