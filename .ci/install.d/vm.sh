# QEMU, and the parts of the small guest that the tests put together.
apt_install qemu-system-x86 qemu-utils ovmf cpio
apt_unpack busybox busybox-static
apt_unpack ignition ignition
if [ ! -d "$TOOLS/guest-kernel" ]; then
  apt_ready
  apt_unpack guest-kernel "$(apt-cache depends linux-image-cloud-amd64 | awk '$1 == "Depends:" {print $2}')"
fi
