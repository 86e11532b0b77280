#!/bin/sh
# read.sh RUN: prints all that a run holds, as it is compared with expected.txt. The long parts are summed.
set -eu
dragnet events "$1" >events.txt
dragnet trace "$1" >trace.txt
dragnet hashes "$1" >hashes.txt
sha256sum events.txt trace.txt hashes.txt
sqlite3 "$1/run.db" 'PRAGMA user_version; SELECT * FROM metrics'
tail -q -n 2 events.txt trace.txt hashes.txt
