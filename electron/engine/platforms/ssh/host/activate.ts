// Putting a payload that is in a host's store into use.
import { posix } from 'node:path';
import { sha256 } from '../../../components/hash.ts';
import type { PayloadFile, PayloadImages } from '../../../components/node-payload.ts';
import type { HostKind } from './facts.ts';
import { NOTE_TABLES } from './firewall.ts';
import { unpinOlderImages } from './images.ts';
import { BOOT_MODULES, SYSCTL_FUNCTIONS, SYSCTLS, SYSCTLS_OF_PROGRAMS } from './kernel.ts';
import { containerdFiles, kubeletFiles, systemFiles } from './node-config.ts';
import { type HostFile, ownerGuard, putFile, STORE_FOLDER, VOLUMES_FOLDER } from './record.ts';
import { script, sh } from './script.ts';
import { storedPath } from './send.ts';

/** `ln -f` renames, so a running program keeps its old file and no path is ever missing. */
function linkFiles(files: readonly PayloadFile[]): string {
  return script(
    files.length > 0 && sh`mkdir -p ${[...new Set(files.map(({ path }) => posix.dirname(path)))]}`,
    sh`link() { [ "$1" -ef "$2" ] || ln -f "$1" "$2"; }`,
    ...files.map((file) => sh`link ${storedPath(file)} ${file.path}`),
  );
}

function setKernel({ inUserNamespace }: HostKind): string {
  return script(
    SYSCTL_FUNCTIONS,
    !inUserNamespace &&
      sh`
for module in ${BOOT_MODULES}; do
  [ -d "/sys/module/$module" ] || { note module "$module"; modprobe -q "$module" || true; }
done
sed 1d /proc/swaps 2>/dev/null | while read -r device _ _ _ priority; do
  note swap "$device" "$priority"
  swapoff "$device" || echo "Swap on $device stays on." >&2
done`,
    sh`
for key in ${[...Object.keys(SYSCTLS), ...SYSCTLS_OF_PROGRAMS]}; do
  file=$(sysctl_file "$key")
  [ ! -w "$file" ] || note sysctl "$key" "$(cat "$file")"
done`,
    ...Object.entries(SYSCTLS).map(
      ([key, value]) => sh`file=$(sysctl_file ${key}); [ "$(cat "$file")" = ${value} ] || echo ${value} >"$file"`,
    ),
  );
}

/** `applied/` says what each unit was last started with, so that one is restarted only if its files have changed. */
function startUnit(unit: string, verb: string, configuration: HostFile[], programs: PayloadFile[]): string {
  const stamp = sha256(Buffer.from(JSON.stringify([configuration, programs.map((file) => file.sha256)])));
  return sh`
if [ "$(cat "$claim/applied"/${unit} 2>/dev/null)" != ${stamp} ]; then
  systemctl ${verb} ${unit} || { journalctl -u ${unit} -n 10 -o cat --no-pager >&2; exit 1; }
  echo ${stamp} >"$claim/applied"/${unit}
fi`;
}

/** A stored file that is linked nowhere is another version's. Those of mode 600 are archives that await their import. */
const REMOVE_OTHER_VERSIONS = sh`find ${STORE_FOLDER} -maxdepth 1 -type f -links 1 ! -perm 600 -delete`;

const named = (files: readonly PayloadFile[], name: string): PayloadFile[] =>
  files.filter(({ path }) => posix.basename(path) === name);

/** Leaves containerd running. `files` are all but Kubernetes' own programs. */
export function runtimeScript(
  owner: string,
  files: readonly PayloadFile[],
  pauseImage: string,
  kind: HostKind,
): string {
  const containerd = containerdFiles(kind, pauseImage);
  return script(
    ownerGuard(owner, { lock: true }),
    linkFiles(files),
    ...[...systemFiles(kind), ...containerd, ...kubeletFiles(kind)].map(putFile),
    sh`note_file /run/xtables.lock`,
    NOTE_TABLES,
    setKernel(kind),
    // Any user may write in a volume, so no user may reach one.
    sh`mkdir -p -m 700 ${VOLUMES_FOLDER}`,
    sh`mkdir -p /etc/kubernetes/manifests; systemctl -q enable containerd kubelet`,
    startUnit('containerd', 'restart', containerd, named(files, 'containerd')),
    sh`systemctl start containerd`,
  );
}

/** Comes last. `files` are Kubernetes' own programs. */
export function kubeletScript(
  owner: string,
  files: readonly PayloadFile[],
  images: readonly PayloadImages[],
  kind: HostKind,
): string {
  return script(
    ownerGuard(owner, { lock: true }),
    linkFiles(files),
    startUnit('kubelet', 'try-restart', kubeletFiles(kind), named(files, 'kubelet')),
    REMOVE_OTHER_VERSIONS,
    unpinOlderImages(images),
  );
}
