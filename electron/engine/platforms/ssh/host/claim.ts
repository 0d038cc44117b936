// Taking a host for one cluster.
import { SlipwayError } from '../../../../../shared/common/errors.ts';
import { cleanScript } from './clean.ts';
import { NOT_OWNER, ownerGuard, RECORD_FORMAT, RECORD_FUNCTIONS, STATE_FOLDER, VOLUMES_FOLDER } from './record.ts';
import { type Report, script, sh } from './script.ts';
import { claimant, EMPTY_FOLDERS, FILLED_FOLDERS, FIND_OTHERS, occupantIn } from './traces.ts';

/** An empty folder, such as `kubeadm reset` leaves, is not kept: what we put into it would then stay. */
const NOTE_FOLDERS = sh`
line() { printf '%s\t%s\t%s\n' "$1" "$2" "\${3-}"; }
note_folders() {
  for folder in ${EMPTY_FOLDERS}; do [ -d "$folder" ] || line parent "$folder"; done
  for folder in ${FILLED_FOLDERS}; do
    [ "$folder" = ${VOLUMES_FOLDER} ] && kind=volumes || kind=folder
    if [ ! -d "$folder" ]; then
      [ -d "\${folder%/*}" ] || line parent "\${folder%/*}"
      [ -d "\${folder%/*}" ] && line $kind "$(readlink -f "$folder")" absent || line $kind "$folder" absent
      continue
    fi
    real=$(readlink -f "$folder")
    mountpoint -q "$real" && line $kind "$real" mounted || line $kind "$real" present
    for entry in "$real"/* "$real"/.[!.]* "$real"/..?*; do
      [ -e "$entry" ] || [ -L "$entry" ] || continue
      if [ $kind = volumes ] || mountpoint -q "$entry" || [ -n "$(find "$entry" ! -type d -print -quit)" ]; then
        line kept "$entry"
      fi
    done
  done
}`;

/**
 * Ends early, having changed nothing, if the host is another's. The claim's folder is made whole and then renamed,
 * which only one of two claimants can do.
 */
export function claimScript(owner: string): string {
  const byHand = script(
    '# Takes this host out of its Slipway cluster. It keeps the volumes unless it is given --destroy-storage.',
    'set -eu',
    cleanScript(owner),
  );
  return script(
    RECORD_FUNCTIONS,
    FIND_OTHERS,
    NOTE_FOLDERS,
    sh`
if [ ! -e "$record" ]; then
  found=$(others)
  [ -z "$found" ] || [ -e "$record" ] || { echo "$found"; exit 0; }
  mkdir -p ${STATE_FOLDER}
  new=$(mktemp -d ${STATE_FOLDER}/.claim-XXXXXX)
  mkdir "$new/former" "$new/jobs" "$new/applied"
  { line format ${RECORD_FORMAT}; line owner ${owner}; note_folders; } >"$new/record"
  printf '%s\n' ${byHand} >"$new/clean"
  sync "$new/record"
  mv -T "$new" "$claim" 2>/dev/null || rm -r "$new"
fi
[ -e "$record" ] || exit ${NOT_OWNER}
echo "owner $(recorded owner)"
[ "$(recorded owner | cut -f 1)" = ${owner} ] || exit 0`,
    ownerGuard(owner),
  );
}

/** `report` is what `claimScript` printed. */
export function requireClaimed(report: Report, owner: string, address: string): void {
  const found = report.one('owner');
  const occupant = found === undefined ? occupantIn(report) : found !== owner && claimant(found);
  if (occupant)
    throw new SlipwayError('host-taken', `${address} has ${occupant.what}, so it was left untouched.`, {
      remedy: occupant.fix,
    });
}
