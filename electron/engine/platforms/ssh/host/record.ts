// The record that a host keeps of its owner and of every change, each written before the change is made.
import { SlipwayError } from '../../../../../shared/common/errors.ts';
import { script, sh } from './script.ts';

export const STATE_FOLDER = '/var/lib/slipway';
export const VOLUMES_FOLDER = `${STATE_FOLDER}/volumes`;
export const PROGRAMS_FOLDER = '/opt/slipway';
/** What was sent, by its hash. A program's path is a hard link to its file here. */
export const STORE_FOLDER = `${PROGRAMS_FOLDER}/store`;
/** It exists exactly while a cluster owns the host. It holds `record`, `former/`, `jobs/` and `applied/`. */
export const CLAIM_FOLDER = `${STATE_FOLDER}/host`;
export const RECORD_FORMAT = 1;

/**
 * A line of the record is a kind, a subject and what the subject was before, with tabs between them.
 *
 *     format NUMBER, owner ID
 *     folder PATH absent|present|mounted    the cluster's programs fill it
 *     volumes PATH absent|present|mounted   likewise, but it is emptied only on request
 *     kept PATH                             was in such a folder already
 *     parent PATH                           a folder that was made on the way to a file
 *     file PATH absent|NAME                 NAME is the copy in former/
 *     tables TOOL NAMES                     the tables that iptables had
 *     sysctl KEY VALUE, module NAME, swap DEVICE PRIORITY, address VIRTUAL-IP
 */
export const RECORD_FUNCTIONS = sh`
claim=${CLAIM_FOLDER} record=${CLAIM_FOLDER}/record tab=$(printf '\t')
recorded() { [ ! -e "$record" ] || sed -n "s/^$1$tab//p" "$record"; }
is_recorded() { cut -f 1,2 "$record" | grep -qxF "$1$tab$2"; }
note() { is_recorded "$1" "$2" || printf '%s\t%s\t%s\n' "$1" "$2" "\${3-}" >>"$record"; }
note_parents() {
  [ -d "\${1%/*}/" ] || { note_parents "\${1%/*}"; note parent "\${1%/*}"; }
}
note_file() {
  [ -e "$record" ] && ! is_recorded file "$1" || return 0
  note_parents "$1"
  former=absent
  if [ -e "$1" ] || [ -L "$1" ]; then former=$(mktemp "$claim/former/XXXXXX"); cp -a --remove-destination "$1" "$former"; fi
  note file "$1" "\${former##*/}"
}
put_file() {
  note_file "$1"
  mkdir -p "\${1%/*}/"
  (umask 077; base64 -d >"$1.slipway-new")
  chmod "$2" "$1.slipway-new"
  mv -fT "$1.slipway-new" "$1"
}`;

/** The statuses with which a script refuses, for `refusalOf`. */
export const NOT_OWNER = 91;
const TOO_NEW = 92;

/** Ends the script unless `owner` has the host. With `lock`, it first waits for any other script that changes the host. */
export function ownerGuard(owner: string, { lock = false } = {}): string {
  return script(
    RECORD_FUNCTIONS,
    sh`[ -e "$record" ] || exit ${NOT_OWNER}`,
    lock &&
      sh`exec 9<"$claim"; flock -w 300 9 || { echo 'Another change to the host has not ended in 5 min.' >&2; exit 1; }`,
    sh`[ "$(recorded owner | cut -f 1)" = ${owner} ] || exit ${NOT_OWNER}`,
    sh`[ "$(recorded format | cut -f 1)" -le ${RECORD_FORMAT} ] || exit ${TOO_NEW}`,
  );
}

export function refusalOf(status: number, address: string): SlipwayError | undefined {
  if (status === NOT_OWNER)
    return new SlipwayError('host-not-claimed', `${address} does not belong to this cluster.`, {
      remedy: 'Check that the address still leads to the same host. If it was reinstalled, replace its machine.',
    });
  if (status !== TOO_NEW) return undefined;
  return new SlipwayError('state-too-new', `A newer Slipway has prepared ${address}.`, { remedy: 'Use that version.' });
}

export interface HostFile {
  path: string;
  contents: string | Buffer;
  mode?: number | undefined;
  /** As chown takes it. */
  owner?: string | undefined;
  append?: boolean | undefined;
}

/** Needs RECORD_FUNCTIONS before it. The contents pass through no process's arguments, since `echo` is built in. */
export function putFile({ path, contents, mode = 0o644, owner, append }: HostFile): string {
  if (!/^\/\P{Cc}*[^/\p{Cc}]$/u.test(path))
    throw new SlipwayError('unusable-file', `${JSON.stringify(path)} is not the absolute path of a file.`, {
      remedy: 'Give a path that starts with a slash and has no control characters.',
    });
  const encoded = sh`echo ${Buffer.from(contents).toString('base64')}`;
  return script(
    append
      ? sh`note_file ${path}; mkdir -p "$(dirname ${path})"; ` + encoded + sh` | base64 -d >>${path}`
      : encoded + sh` | put_file ${path} ${mode.toString(8)}`,
    owner && sh`chown -- ${owner} ${path}`,
  );
}

/** Writes a file whole or not at all. On a claimed host it is recorded, so that `cleanHost` undoes it. */
export function writeFileScript(...files: HostFile[]): string {
  return script(RECORD_FUNCTIONS, ...files.map(putFile));
}
