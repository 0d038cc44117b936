# Runs as pid 1 of a machine's new namespaces, in the machine's folder, and becomes systemd.
# The first boot installs Debian from descriptor 3, and lays the machine's own files over it.
# `programs` is a link to those that its image shares with other machines.
set -eu
user=$1

if [ -d own ]; then
  mkdir root
  tar -xf - -C root --exclude='./dev/*' <&3
  cp -r --remove-destination own/. root
  chown -R --reference="root/home/$user" "root/home/$user"
  rm -r own
fi
exec 3<&-

mount --bind root root
[ ! -d programs ] || mount --mkdir --bind programs root/opt/slipway
cd root
mount -t proc proc proc
mount -t sysfs sysfs sys
mount -o remount,bind,ro sys # which tells systemd that there is no udev

if [ "$(wc -l </proc/self/cgroup)" = 1 ]; then
  mount -t cgroup2 cgroup2 sys/fs/cgroup
else
  mount -t tmpfs -o mode=755 tmpfs sys/fs/cgroup
  for controllers in $(cut -d: -f2 /proc/self/cgroup); do
    mount --mkdir -t cgroup -o "$controllers" cgroup "sys/fs/cgroup/${controllers#name=}"
  done
  mount --mkdir -t cgroup2 cgroup2 sys/fs/cgroup/unified
fi

mount -t tmpfs -o mode=755 tmpfs dev
for device in null zero full random urandom tty; do
  touch "dev/$device"
  mount --bind "/dev/$device" "dev/$device"
done
mount --mkdir -t devpts -o newinstance,gid=5,mode=620,ptmxmode=666 devpts dev/pts
ln -s pts/ptmx dev/ptmx

# The kernel's boot id would be the same on every machine and after every reboot.
cat /proc/sys/kernel/random/uuid >dev/.boot-id
mount --bind dev/.boot-id proc/sys/kernel/random/boot_id

pivot_root . mnt
umount -l /mnt
mount --make-rshared /
exec env -i container=slipway /sbin/init
