# The Debian image of examples/vm.
apt_install mmdebstrap e2fsprogs fdisk mtools qemu-utils
[ -f "$TOOLS/debian.qcow2" ] || examples/vm/build-image.sh "$TOOLS/debian.qcow2"
