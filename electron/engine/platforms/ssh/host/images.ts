// Images in a host's containerd.
import { fullImageName } from '../../../components/image-names.ts';
import type { PayloadImages } from '../../../components/node-payload.ts';
import { ownerGuard } from './record.ts';
import { type Report, script, sh } from './script.ts';
import { type Blob, storedPath } from './send.ts';

/** No registry has these images, so kubelet must never collect them as garbage. */
const PINNED = 'io.cri-containerd.pinned=pinned';
/** Set last, so an image that has it is whole. Its value is the hash of the archive. */
const ARCHIVE_LABEL = 'slipway/archive';

export interface NamedImages extends PayloadImages {
  /** The names that the archive does not spell in full. kubelet would not find an image that kept one. */
  spellings?: string[] | undefined;
}

export const READ_IMAGES = sh`
[ ! -S /run/containerd/containerd.sock ] || ctr -n k8s.io images list 2>/dev/null | awk '{ print "image", $1, $NF }'`;

export function lackedImages(images: readonly PayloadImages[], report: Report): PayloadImages[] {
  const labels = new Map(report.rows('image').map(([name, list = '']) => [name, list.split(',')]));
  const isHeld = ({ names, sha256 }: PayloadImages): boolean =>
    names.length > 0 && names.every((name) => labels.get(name)?.includes(`${ARCHIVE_LABEL}=${sha256}`));
  return [...new Map(images.map((image) => [image.sha256, image])).values()].filter((image) => !isHeld(image));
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
    sh`
export CONTAINERD_SUPPRESS_DEPRECATION_WARNINGS=true
[ -e ${archive} ] || exit 0
exec 8<${archive}; flock 8
[ -e ${archive} ] || exit 0
ctr -n k8s.io images import --local --label ${PINNED} ${archive} >/dev/null`,
    ...(images.spellings ?? []).map(respell),
    sh`
for name in ${images.names}; do ctr -n k8s.io images label "$name" ${`${ARCHIVE_LABEL}=${images.sha256}`} >/dev/null; done
rm ${archive}`,
  );
}
