#!/bin/sh
# man-page.sh DRAGNET: prints the man page, which is made from the program's own help.
set -eu
dragnet=$1

verbatim() {
    echo .nf
    sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" -e 's/^\./\\\&./'
    echo .fi
}

cat <<END
.TH DRAGNET 1 "" "$("$dragnet" --version)"
.SH NAME
dragnet \\- the police of an open-world crime game, as a deterministic simulation cluster
.SH SYNOPSIS
.B dragnet
.I COMMAND
.RI [ ARGUMENT ...]
.SH DESCRIPTION
Crimes raise Heat, Heat becomes stars, and stars become police cars, nail strips and arrests.
.B dragnet
starts the sim, police, NPC and players services as separate processes, steps them in lockstep,
and checks every service's state hash every tick.
Results go to standard output; progress and errors go to standard error.
.SH COMMANDS
END
for command in $("$dragnet" --help | sed -n 's/^  \([a-z]*\)  *[A-Z].*/\1/p'); do
    echo ".SS dragnet $command"
    "$dragnet" "$command" --help | verbatim
done
cat <<'END'
.SH EXIT STATUS
.IP 0
Done.
.IP 1
An expectation, threshold or test failed, or a difference was found.
.IP 2
Bad usage or input.
.IP 3
A desync.
.IP 4
A service died, hung or broke the protocol, beyond recovery.
.IP 5
Results could not be written.
.IP 130
Interrupted; what ran is stored.
.SH SEE ALSO
The manual, which starts at
.I share/doc/dragnet/README.md
under the prefix of the installation.
END
