#!/bin/sh
# follow.sh PAGE: does in the working folder what a page of the manual says. A listing whose first line is
# `# NAME.EXT` is saved under that name, and each `sh` listing is run. Stops at the first command that fails.
set -eu
script=$(awk '
    /^```/ { if (saving) print "END_OF_LISTING"; saving = 0; language = substr($0, 4); first = 1; next }
    language == "sh" { print; next }
    language != "" && first && /^# [a-z_]+\.[a-z]+($|:)/ {
        name = $2; sub(/:$/, "", name); print "cat >" name " <<\\END_OF_LISTING"; saving = 1
    }
    { first = 0; if (saving) print }' "$1")
exec sh -ec "$script"
