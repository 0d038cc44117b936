// Images in a host's containerd.
import { fullImageName } from '../../../components/image-names.ts';
import type { PayloadImages } from '../../../components/node-payload.ts';
import { ownerGuard } from './record.ts';
import { type Report, script, sh } from './script.ts';
import { type Blob, storedPath } from './send.ts';

/** No registry has these images, so kubelet must never collect them as garbage. */
const PINNED = 'io.cri-containerd.pinned';
/** Set last, so an image that has it is whole. Its value is the hash of the archive. */
const ARCHIVE_LABEL = 'slipway/archive';

export interface NamedImages extends PayloadImages {
  /** The names that the archive does not spell in full. kubelet would not find an image that kept one. */
  spellings?: string[] | undefined;
}

const CTR = 'export CONTAINERD_SUPPRESS_DEPRECATION_WARNINGS=true';

/** After a reboot, sshd answers before containerd does. */
export const READ_IMAGES = sh`
if [ -e "$claim/applied/containerd" ] && systemctl start containerd; then
  ctr -n k8s.io images list 2>/dev/null | awk '{ print "image", $1, $NF }'
fi`;

/** Where several archives have one name, the last one's image is to have it. */
export function lackedImages(images: readonly PayloadImages[], report: Report): PayloadImages[] {
  const labels = new Map(report.rows('image').map(([name, list = '']) => [name, list.split(',')]));
  const lastWith = new Map(images.flatMap((image) => image.names.map((name) => [name, image] as const)));
  const lacked = new Map<string, PayloadImages>();
  for (const image of images) {
    const own = image.names.filter((name) => lastWith.get(name) === image);
    const isHeld = own.every((name) => labels.get(name)?.includes(`${ARCHIVE_LABEL}=${image.sha256}`));
    if (isHeld && image.names.length > 0) continue;
    lacked.set(image.sha256, image);
    for (const name of image.names) labels.delete(name);
  }
  return [...lacked.values()];
}

/** Lets kubelet collect the images of the version before last. Pods may still need the last one's for a while. */
export function unpinOlderImages(images: readonly PayloadImages[]): string {
  return script(
    CTR,
    sh`
cd "$claim/applied"; touch images images.last
printf '%s\n' ${images.flatMap(({ names }) => names)} >images.new
if grep -qvxFf images.new images; then
  for name in $(cat images images.new | grep -vxFf - images.last); do
    ctr -n k8s.io images label "$name" ${`${PINNED}=`} ${`${ARCHIVE_LABEL}=`} >/dev/null || true
  done
  cp images images.last
fi
mv images.new images`,
  );
}

export function blobOfImages({ archive, sha256 }: PayloadImages): Blob {
  return { source: archive, sha256, mode: 0o600 };
}

/** containerd itself puts in full the names in an archive of Docker's older layout. */
function respell(name: string): string {
  return sh`
if ctr -n k8s.io images list -q | grep -Fqx -- ${name}; then
  ctr -n k8s.io images tag --local --force ${name} ${fullImageName(name) ?? name} >/dev/null
  ctr -n k8s.io images remove ${name} >/dev/null
fi`;
}

/** The lock is for an import that a cut has left running. If that one has finished, the archive is gone. */
export function importScript(owner: string, images: NamedImages): string {
  const archive = storedPath(images);
  return script(
    ownerGuard(owner),
    CTR,
    sh`
[ -e ${archive} ] || exit 0
exec 8<${archive}; flock 8
[ -e ${archive} ] || exit 0
ctr -n k8s.io images import --local --label ${PINNED}=pinned ${archive} >/dev/null || { rm ${archive}; exit 1; }`,
    ...(images.spellings ?? []).map(respell),
    sh`
for name in ${images.names}; do ctr -n k8s.io images label "$name" ${`${ARCHIVE_LABEL}=${images.sha256}`} >/dev/null; done
rm ${archive}`,
  );
}
