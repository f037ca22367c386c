#!/usr/bin/env bash
# Uses topleft as its users get it, in a scratch folder outside the checkout.
# usage: check.sh install|deb|fetch|manual BUILD_DIR [REFERENCE_PROGRAM]
set -euo pipefail
source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
route=$1
build=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
prefix="$scratch/my prefix"
without_direct3d=false

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Runs a command that may find no Direct3D. The test goes on, but then counts as skipped.
allow_no_direct3d() {
  local status=0
  "$@" || status=$?
  if ((status == 3)); then without_direct3d=true; elif ((status != 0)); then fail "status $status from: $*"; fi
}

install_to_prefix() {
  cmake --install "$build" --prefix "$prefix" >/dev/null
  PATH=$prefix/bin:$PATH
}

# build_project SOURCE BINARY_DIR [CMAKE_ARGUMENT...]
build_project() {
  cmake -S "$1" -B "$2" -DCMAKE_PREFIX_PATH="$prefix" "${@:3}"
  cmake --build "$2" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-2}"
}

check_command() {
  local cubes=$prefix/share/topleft/scenes/cubes.json
  "$prefix/bin/topleft" render "$cubes" -o installed.png
  "$build/topleft" render "$source_dir/scenes/cubes.json" -o built.png
  cmp installed.png built.png
  [[ ! -e $build/topleft-view || -x $prefix/bin/topleft-view ]] || fail "the viewer is not installed"
  # Without its worker, the comparison below would only be skipped.
  [[ ! -e $build/topleft-worker.exe || -e $prefix/libexec/topleft/topleft-worker.exe ]] || fail "no worker"
  allow_no_direct3d "$prefix/bin/topleft" compare "$cubes" --size 160x120 --out report
}

check_consumer() {
  consumer/print_picture >picture.txt
  "$1" | cmp picture.txt -
}

check_install() {
  install_to_prefix
  check_command
  # At the start of a path only: a checkout may well be called /topleft.
  ! grep -rF --include='*.cmake' -f <(printf '%s\n' {\",\;,:,\ }{"$source_dir","$build"}) "$prefix"/lib*/ ||
    fail "CMake files name the checkout"
  [[ -s $prefix/share/topleft/debug/topleft_gdb.py ]] || fail "the debugger's printers are not installed"
  find "$prefix/share/topleft/scenes" -name '*.json' -print0 |
    xargs -0 -I{} topleft render {} --size 64x48 -o scene.png
  build_project "$prefix/share/topleft/examples" examples
  examples/triangle
  [[ -s triangle.png ]] || fail "the example wrote no picture"
  [[ ! -e examples/window ]] || SDL_VIDEODRIVER=dummy examples/window 3
}

check_deb() {
  cpack --config "$build/CPackConfig.cmake" -B "$scratch/deb"
  dpkg-deb --field deb/topleft_*.deb Depends | grep libgomp1
  dpkg-deb --extract deb/topleft_*.deb root
  prefix=$scratch/root/usr
  ! grep -rlzxF "$build" "$prefix/bin" || fail "the programs name the build folder"
  check_command
  build_project "$source_dir/tests/package/consumer" consumer
  check_consumer "$1"
}

# The rasterizer alone, in a host that builds with -ffast-math. No package but Highway and OpenMP can be found.
check_fetch() {
  local highway
  highway=$(sed -n 's/^HIGHWAY_INCLUDE_DIR:PATH=//p' "$build/CMakeCache.txt")
  mkdir repository
  cp -r "$source_dir"/{CMakeLists.txt,cmake,rasterizer} repository
  git -C repository init --quiet --initial-branch main
  git -C repository add .
  git -C repository -c user.name=test -c user.email= -c commit.gpgsign=false commit --quiet --message snapshot
  # One instruction set and no optimiser, to keep the test short.
  build_project "$source_dir/tests/package/consumer" consumer -DTOPLEFT_URL="file://$scratch/repository" \
    -DCMAKE_CXX_FLAGS=-ffast-math -DTOPLEFT_ISAS=scalar -DHIGHWAY_INCLUDE_DIR="$highway" \
    -DCMAKE_FIND_ROOT_PATH=/nowhere -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,PACKAGE}=ONLY
  check_consumer "$1"
}

# fenced LANGUAGE FILE... prints those code blocks, with continued lines joined.
fenced() {
  awk -v fence='```'"$1" '
    /^ *```/ { open = !open; wanted = open && $1 == fence; next }
    wanted { if (sub(/\\$/, "")) printf "%s", $0; else print }' "${@:2}"
}

# Every command of every page, but for those that build, install or wait for a person. This machine stands in
# for a GPU, and for GNU parallel's other machines.
manual_commands() {
  fenced sh "${pages[@]}" | sed -E 's|^\./dev run |topleft |; s/ --require-hardware//; s/ -S [^ ]+/ -S :/' |
    grep -Ev '^($|#|\./dev |cmake |sudo |topleft view )'
}

# Every installed header, the library's page, and then each other page's C++ in a scope of its own.
manual_program() {
  local page library=$source_dir/docs/library.md
  find "$prefix/include/topleft" -name '*.h' -printf '#include "%P"\n'
  fenced cpp "${pages[@]}" | grep '^#include'
  echo 'int main() try {'
  {
    fenced cpp "$library"
    for page in "${pages[@]}"; do
      [[ $page == "$library" ]] || printf '{\n%s\n}\n' "$(fenced cpp "$page")"
    done
  } | grep -v '^#include'
  echo '} catch (const topleft::Unavailable&) { return 3; }'
}

# The files that the manual's examples speak of.
make_manual_files() {
  cp -r "$prefix/share/topleft/scenes" "$source_dir/tests/package/lit.hlsl" .
  mkdir -p golden tests/scenes
  cp -r "$source_dir/golden/conformance" golden
  cp scenes/triangle.json tests/scenes
  topleft golden update tests/scenes
  topleft render scenes/triangle.json -o a.png
  cp a.png b.png
}

check_manual() {
  local commands command pages=("$source_dir"/README.md "$source_dir"/docs/*.md)
  install_to_prefix
  make_manual_files

  ! fenced "" "${pages[@]}" | grep '^topleft ' || fail "mark that block as sh, or as text if it cannot run"
  mapfile -t commands < <(manual_commands)
  ((${#commands[@]} >= 10)) || fail "the manual's commands were not found"
  for command in "${commands[@]}"; do
    echo "\$ $command"
    allow_no_direct3d bash -o pipefail -c "$command" >/dev/null
  done

  manual_program >manual.cpp
  build_project "$source_dir/tests/package/consumer" consumer -DMANUAL_SOURCE="$scratch/manual.cpp"
  allow_no_direct3d consumer/manual
}

"check_$route" "${@:3}"
if $without_direct3d; then
  echo "skipped in part: Direct3D 11 is not available"
  exit 77
fi
