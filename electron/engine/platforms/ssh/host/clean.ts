// Undoing a host's record. Every part can be repeated, and the claim goes last, so a cut clean is finished by the next.
import { SlipwayError } from '../../../../../shared/common/errors.ts';
import { REMOVE_RULES } from './firewall.ts';
import { SYSCTL_FUNCTIONS } from './kernel.ts';
import { ownerGuard, STATE_FOLDER, VOLUMES_FOLDER } from './record.ts';
import { script, sh } from './script.ts';
import { HOST_PATH } from './session.ts';
import type { SshHost } from './ssh-host.ts';
import { POD_DEVICES } from './traces.ts';

/**
 * Containers and their shims outlive containerd by design, so they are found by their cgroups. A killed runc may leave
 * one frozen, and on cgroup v1 a frozen process cannot die.
 */
const STOP_PROCESSES = sh`
units=$(recorded file | cut -f 1 | sed -nE 's#^/etc/systemd/system/((slipway-.*|kubelet|containerd)\.service)$#\1#p')
systemctl kill -s KILL 'slipway-job-*' 2>/dev/null || true
systemctl stop 'slipway-job-*' 2>/dev/null || true
for unit in $units; do [ ! -e "/etc/systemd/system/$unit" ] || systemctl -q disable --no-reload --now "$unit"; done
ours() {
  grep -lsE ':/(kubepods(\.slice)?/|system\.slice/(containerd|kubelet|slipway-job-.*)\.service(/|$))' /proc/[0-9]*/cgroup | cut -d / -f 3
}
tries=0
while pids=$(ours); [ -n "$pids" ]; do
  [ $((tries += 1)) -le 300 ] || { echo "These processes do not end, so reboot the host:" $pids >&2; exit 1; }
  kill -KILL $pids 2>/dev/null || true
  find /sys/fs/cgroup/freezer/kubepods* -name freezer.state 2>/dev/null | while read -r state; do echo THAWED >"$state"; done 2>/dev/null || true
  sleep 0.1
done
systemctl stop kubepods.slice 2>/dev/null || true
find /sys/fs/cgroup/ -depth -type d -path '*/kubepods.slice*' -delete 2>/dev/null || true
rm -rf /run/systemd/system.control/kubepods*`;

/** A socket that is still closing keeps a pod's namespace alive, and with it the veth, unless that is deleted first. */
const REMOVE_NETWORK = sh`
has ip || ! has busybox || ip() { busybox ip "$@"; }
for space in /run/netns/cni-*; do
  [ -e "$space" ] || continue
  nsenter --net="$space" ip link delete eth0 2>/dev/null || true
  umount -l "$space" 2>/dev/null || true
  rm -f "$space"
done
for device in ${POD_DEVICES}; do
  [ ! -e "/sys/class/net/$device" ] || ip link delete "$device"
done
for address in $(recorded address | cut -f 1); do
  ! has ip || ip -o -4 address show | awk -v wanted="$address/" 'index($4, wanted) == 1 { print $4, "dev", $2 }' |
    while read -r held; do ip address del $held; done
done`;

/**
 * A pod's folder may still have an NFS share or a disk mounted in it, whose files are not ours. So mounts are detached
 * first, privately so that no other place loses its own, and whatever still has a mount in it is not removed.
 */
const REMOVE_FOLDERS = sh`
mounts_in() {
  cut -d ' ' -f 5 /proc/self/mountinfo | sed 's/\\/\\0/g' | sort -r | while read -r point; do
    case $point in *\\*) point=$(printf %b "$point") ;; esac
    case $point/ in "$1"/*) printf '%s\n' "$point" ;; esac
  done
}
remove_tree() {
  set -- "$(readlink -f "\${1%/*}/" | sed 's#/$##')/\${1##*/}"
  mounts_in "$1" | while IFS= read -r point; do timeout -s KILL 10 mount -c --make-private "$point" 2>/dev/null || true; done
  mounts_in "$1" | while IFS= read -r point; do timeout -s KILL 10 umount -c -l "$point" 2>/dev/null || true; done
  [ -z "$(mounts_in "$1")" ] || { echo "Cannot unmount $(mounts_in "$1" | head -n 1), so it is left as it is." >&2; exit 1; }
  rm -rf --one-file-system "$1"
}
each_new_entry() {
  for entry in "$2"/* "$2"/.[!.]* "$2"/..?*; do
    [ -e "$entry" ] || [ -L "$entry" ] || continue
    [ "\${entry##*/}" = lost+found ] || is_recorded kept "$entry" || "$1" "$entry"
  done
}
remove_volume() {
  if [ -z "$(mounts_in "$1")" ]; then rm -rf --one-file-system "$1"; else echo "Kept $1, which has a mount in it." >&2; fi
}
recorded folder | while IFS=$tab read -r folder former; do
  [ -e "$folder" ] || continue
  if [ "$former" = absent ]; then remove_tree "$folder"; else each_new_entry remove_tree "$folder"; fi
done
[ "$storage" != --destroy-storage ] || recorded volumes | while IFS=$tab read -r folder former; do
  [ -e "$folder" ] || continue
  if [ "$folder" != "$(readlink -f "$folder")" ] || { [ "$former" != mounted ] && mountpoint -q "$folder"; }; then
    echo "Kept $folder, which was mounted or linked after the host joined." >&2
  else each_new_entry remove_volume "$folder"; fi
done
rmdir ${VOLUMES_FOLDER} 2>/dev/null || true
recorded parent | cut -f 1 | sort -r | while IFS= read -r folder; do rmdir "$folder" 2>/dev/null || true; done`;

const RESTORE_FILES = sh`
recorded file | while IFS=$tab read -r path former; do
  rm -f "$path.slipway-new"
  if [ "$former" = absent ]; then rm -f "$path"
  else mkdir -p "\${path%/*}/"; cp -a --remove-destination "$claim/former/$former" "$path"; fi
done
systemctl daemon-reload
systemctl reset-failed $units 'slipway-job-*' 2>/dev/null || true`;

const RESTORE_KERNEL = sh`
recorded sysctl | while IFS=$tab read -r key value; do
  file=$(sysctl_file "$key")
  [ ! -e "$file" ] || [ "$(cat "$file")" = "$value" ] || echo "$value" >"$file" || true
done
for module in $(recorded module | cut -f 1); do modprobe -qr "$module" || true; done
recorded swap | while IFS=$tab read -r device priority; do
  case $priority in -*) priority= ;; esac
  grep -qF "$device " /proc/swaps || swapon \${priority:+-p "$priority"} "$device" || true
done`;

const RELEASE = sh`
gone=$(mktemp -d ${STATE_FOLDER}/.claim-XXXXXX)
mv -T "$claim" "$gone"
rm -rf ${STATE_FOLDER}/.claim-*
rmdir ${STATE_FOLDER} 2>/dev/null || true`;

/** Its first argument may be `--destroy-storage`. */
export function cleanScript(owner: string): string {
  return script(
    sh`export PATH=${HOST_PATH} LC_ALL=C; storage=\${1-}`,
    ownerGuard(owner, { lock: true }),
    'has() { command -v "$1" >/dev/null; }',
    SYSCTL_FUNCTIONS,
    STOP_PROCESSES,
    REMOVE_NETWORK,
    REMOVE_RULES,
    // A file that was replaced in a folder of the cluster's must not come back after that folder has gone.
    RESTORE_FILES,
    REMOVE_FOLDERS,
    RESTORE_KERNEL,
    RELEASE,
  );
}

/** A host that `owner` does not have, or has no longer, is left untouched. */
export async function cleanHost(
  host: SshHost,
  { owner, keepStorage, signal }: { owner: string; keepStorage: boolean; signal: AbortSignal },
): Promise<'cleaned' | 'not-ours'> {
  const whole = script(!keepStorage && 'set -- --destroy-storage', cleanScript(owner));
  try {
    await host.acrossCuts(() => host.run(whole, { signal, what: 'remove Kubernetes' }), signal);
  } catch (error) {
    if (error instanceof SlipwayError && error.code === 'host-not-claimed') return 'not-ours';
    throw error;
  }
  host.log(`Removed Kubernetes${keepStorage ? `, and kept ${VOLUMES_FOLDER}` : ' and its volumes'}.`);
  return 'cleaned';
}
