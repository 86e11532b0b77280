#!/bin/sh
# deb.sh BUILD VERSION: makes the Debian package of what `make deb` installed in BUILD/package/debian/dragnet.
set -eu
cd "$1/package"
root=debian/dragnet
mkdir "$root/DEBIAN"
programs=$(find "$root/usr/bin" -type f ! -name dragnet-python)
# shellcheck disable=SC2086
strip $programs
strip --strip-debug "$root"/usr/lib/*.a
strip --strip-unneeded "$root"/usr/lib/*.so.*
echo 'activate-noawait ldconfig' >"$root/DEBIAN/triggers"
gzip -9n "$root/usr/share/man/man1/dragnet.1"

# dpkg-shlibdeps reads nothing from this file, but wants it there.
touch debian/control
# shellcheck disable=SC2086
libraries=$(dpkg-shlibdeps -O $programs)
cat >"$root/DEBIAN/control" <<END
Package: dragnet
Version: $2
Architecture: $(dpkg --print-architecture)
Maintainer: The Dragnet project
Section: devel
Priority: optional
Installed-Size: $(du -sk "$root/usr" | cut -f 1)
Depends: ${libraries#shlibs:Depends=}
Recommends: python3-numpy, python3-protobuf, python3-xxhash, python3-zmq
Suggests: libarchive-dev, libexpat1-dev, libyaml-dev, zlib1g-dev, libzmq3-dev, libprotobuf-c-dev, libxxhash-dev, pkg-config, slurm-client
Description: police of an open-world crime game, as a simulation cluster
 Runs deterministic police chases on generated or real cities, replays them,
 load-tests the cluster, and compares services or settings by A/B test.
END
chmod -R u=rwX,go=rX "$root"
# Python leaves compiled files beside the SDK, which dpkg does not know of.
printf '#!/bin/sh\nrm -rf /usr/lib/python3/dist-packages/dragnet/__pycache__\n' >"$root/DEBIAN/prerm"
chmod 755 "$root/DEBIAN/prerm"
dpkg-deb --root-owner-group -Zzstd --build "$root" ..
