#!/bin/sh
# Usage: start_test.sh CONFIGURATION PROGRAM [ARG...]
#
# Finds a test's program as CTest does: from the working folder, in a folder such as Release/, or on PATH.
configuration=$1 program=$2
shift 2
case $program in
  /*) path=$program ;;
  *) path=./$program ;;
esac
for found in "$path" "${path%/*}/$configuration/${path##*/}" "$(command -v -- "$program")"; do
  case $found in
    */*) if [ -f "$found" ] && [ -x "$found" ]; then exec "$found" "$@"; fi ;;
    ?*) exec "$program" "$@" ;; # The shell has a command of that name too, as it has for `echo`.
  esac
done
echo "misfire: cannot find the test's program, $program" >&2
kill -KILL $$ # Any exit code would pass a test with WILL_FAIL.
