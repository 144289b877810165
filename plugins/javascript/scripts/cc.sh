#!/bin/sh
# The C compiler, which first applies `quickjs.patch` to the copy of QuickJS that Cargo is building.
set -e
changes=$(dirname "$0")/quickjs.patch
for argument; do
  case $argument in
  */quickjs.c)
    # A compilation that is tried again finds the copy patched already.
    grep -q JS_GetAsyncContext "$argument" || patch --quiet --fuzz=0 "$argument" "$changes"
    ;;
  esac
done
exec "$WASM_CLANG" "$@"
