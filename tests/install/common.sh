# shellcheck shell=bash
# What the check-* scripts share. They start in the checkout, with SAMPLE and VERSION set by
# make, and work in a directory outside it.
#
# Every consumer does the same job: given a stored bitmap and the sample Parquet file, it prints
# the bitmap's ranges, then the `id` and `name` of the rows that it names.

checkout=$PWD
sample=$(realpath "${SAMPLE:?}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$checkout/tests/install/consumers/." "$scratch"
cd "$scratch" || exit

# {3, 4, 5, 70000} as a portable 32-bit Roaring bitmap: cookie, count, keys, offsets, values.
bitmap=$scratch/rows.roaring
printf '%b' '\x3a\x30\0\0' '\x02\0\0\0' '\0\0\x02\0\x01\0\0\0' '\x18\0\0\0\x1e\0\0\0' \
  '\x03\0\x04\0\x05\0\x70\x11' >"$bitmap"
printf '%s\n' 3..5 70000..70000 '3 row-3' '4 row-4' '5 row-5' '70000 row-70000' >"$scratch/expected"

passed=0

fail() {
  echo "FAILED  $1" >&2
  exit 1
}

# check CLAIM COMMAND...: the command must succeed.
check() {
  "${@:2}" || fail "$1"
  echo "ok      $1"
  passed=$((passed + 1))
}

# does_the_job COMMAND...
does_the_job() {
  "$@" "$bitmap" "$sample" >"$scratch/printed" && diff "$scratch/expected" "$scratch/printed"
}

# quietly COMMAND...: shows its output only if it fails.
quietly() {
  "$@" >"$scratch/log" 2>&1 || { cat "$scratch/log" >&2 && fail "$*"; }
}

# needs_glibc_2_17 LIBRARY: no symbol version that it asks for is newer.
needs_glibc_2_17() {
  local newest
  newest=$(readelf --version-info --wide "$1" | grep -oE 'GLIBC_[0-9.]+' | sort -V | tail -1)
  [[ -n $newest && $(printf '%s\n' "$newest" GLIBC_2.17 | sort -V | tail -1) == GLIBC_2.17 ]]
}

# exports_pinned_names LIBRARY: a static library leaves out the JNI entry point.
exports_pinned_names() {
  local pattern=.
  [[ $1 == *.a ]] && pattern=^rowsift_
  diff <(grep "$pattern" "$checkout/tests/abi/exports.txt") \
    <("$checkout/scripts/exported-symbols" "$1")
}

report() {
  echo "$1: $passed passed, 0 failed"
}
