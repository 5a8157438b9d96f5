#!/usr/bin/env bash
# Builds a Debian 12 disk with GRUB, for BIOS and UEFI, and a stock cloud-init. Nothing in it knows
# of the lab. Run it as root, with the packages mmdebstrap, e2fsprogs, fdisk, mtools and qemu-utils.
set -euo pipefail
image=$(realpath "${1:-$(dirname "$0")/debian.qcow2}")
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT
cd "$work"

mmdebstrap --quiet --variant=apt \
  --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
  --include=linux-image-cloud-amd64,grub-pc-bin,grub-efi-amd64-bin,zstd,systemd-sysv,udev \
  --include=cloud-init,ifupdown,isc-dhcp-client,netbase,ca-certificates,curl,e2fsprogs \
  --customize-hook='chroot "$1" sh -ec "
    modules=\"part_msdos ext2 search linux normal\"
    grub-mkimage -O i386-pc -o /tmp/core.img -p \"(hd0,msdos2)/boot/grub\" biosdisk \$modules
    grub-mkimage -O x86_64-efi -o /tmp/BOOTX64.EFI -p \"(hd0,msdos2)/boot/grub\" \$modules"' \
  --customize-hook='mv "$1"/tmp/core.img "$1"/tmp/BOOTX64.EFI .' \
  bookworm root "${MIRROR:-http://deb.debian.org/debian}"

# mmdebstrap copied these from this machine.
rm root/etc/resolv.conf root/etc/hostname
echo '127.0.0.1 localhost' > root/etc/hosts
echo 'LABEL=root / ext4 defaults 0 0' > root/etc/fstab
# As in Debian's cloud images. Without it, cloud-init's locale module fails.
echo 'LANG=C.UTF-8' > root/etc/default/locale
mkdir -p root/boot/grub
cat > root/boot/grub/grub.cfg <<'CFG'
linux /vmlinuz root=LABEL=root ro console=ttyS0 no_timer_check
initrd /initrd.img
boot
CFG

# Each file system is made in place, so no loop device is needed.
truncate -s 2G disk
sfdisk --quiet disk <<'TABLE'
start=1MiB, size=15MiB, type=uefi
start=16MiB, type=linux, bootable
TABLE
dd if=root/usr/lib/grub/i386-pc/boot.img of=disk bs=440 count=1 conv=notrunc status=none
dd if=core.img of=disk seek=1 conv=notrunc status=none
mformat -i disk@@1M -T $((15 * 2048)) ::
mmd -i disk@@1M ::EFI ::EFI/BOOT
mcopy -i disk@@1M BOOTX64.EFI ::EFI/BOOT
mke2fs -q -F -t ext4 -L root -d root -E offset=$((16 << 20)) disk 2032M
qemu-img convert -O qcow2 disk "$image"
