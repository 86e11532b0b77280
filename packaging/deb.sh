#!/bin/sh
# deb.sh BUILD VERSION: makes the Debian package of what `make deb` installed in BUILD/package/debian/dragnet.
set -eu
cd "$1/package"
root=debian/dragnet
strip "$root"/usr/bin/*
strip --strip-debug "$root"/usr/lib/*.a
gzip -9n "$root/usr/share/man/man1/dragnet.1"

# dpkg-shlibdeps reads nothing from this file, but wants it there.
touch debian/control
libraries=$(dpkg-shlibdeps -O "$root"/usr/bin/*)
mkdir "$root/DEBIAN"
cat >"$root/DEBIAN/control" <<END
Package: dragnet
Version: $2
Architecture: $(dpkg --print-architecture)
Maintainer: The Dragnet project
Section: devel
Priority: optional
Installed-Size: $(du -sk "$root/usr" | cut -f 1)
Depends: ${libraries#shlibs:Depends=}
Suggests: libzmq3-dev, libprotobuf-c-dev, libxxhash-dev, pkg-config, slurm-client
Description: police of an open-world crime game, as a simulation cluster
 Runs deterministic police chases on generated or real cities, replays them,
 load-tests the cluster, and compares services or settings by A/B test.
END
chmod -R u=rwX,go=rX "$root"
dpkg-deb --root-owner-group -Zzstd --build "$root" ..
