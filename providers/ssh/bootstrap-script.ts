// The job that makes a node of a prepared host. After an attempt that was cut short, it carries on from where that stopped.
import { type HostFile, CLAIM_FOLDER, writeFileScript } from '../../electron/engine/platforms/ssh/host/record.ts';
import { script, sh } from '../../electron/engine/platforms/ssh/host/script.ts';
import type { CloudConfig } from './cloud-config.ts';

export const INIT_CONFIG = '/run/kubeadm/kubeadm.yaml';
const JOIN_CONFIG = '/run/kubeadm/kubeadm-join-config.yaml';
/** Cluster API's contract: the bootstrap commands write it if they succeed. */
const SENTINEL = '/run/cluster-api/bootstrap-success.complete';
/** Names the machine that began to make a node of the host. */
const MARK = `${CLAIM_FOLDER}/machine`;

export interface BootstrapJob {
  machine: string;
  config: CloudConfig;
  /** Written before the configuration's own, which may replace them. */
  ownFiles: HostFile[];
  /** kubeadm's preflight checks that are known to be wrong about this host. */
  ignoredChecks: string[];
}

/**
 * Once kubelet has its configuration, etcd may hold data or a vote, so nothing is wiped: kubeadm's phases can be
 * repeated, but for the preflight checks, and for a join's start of a kubelet whose Node exists.
 */
function recovery(machine: string): string {
  return sh`
skipped=
if [ -e /var/lib/kubelet/config.yaml ]; then
  [ "$(cat ${MARK} 2>/dev/null)" = ${machine} ] || { echo 'error: the host is already the node of another machine'; exit 1; }
  echo 'Carrying on from an earlier attempt.'
  skipped=preflight
else
  rm -f /etc/kubernetes/*.conf /etc/kubernetes/pki/ca.crt /etc/kubernetes/manifests/etcd.yaml /etc/kubernetes/manifests/kube-*.yaml
fi
echo ${machine} >${MARK}
sync ${MARK}`;
}

function kubeadmFunction(ignoredChecks: string[]): string {
  return sh`
kubeadm() {
  case $1 in init | join) ;; *) command kubeadm "$@"; return ;; esac
  if [ "$1" = join ] && [ -n "$skipped" ] && [ -e /etc/kubernetes/kubelet.conf ]; then skipped=$skipped,kubelet-start; fi
  ignored=${ignoredChecks.join(',')}
  command kubeadm "$@" \${skipped:+--skip-phases=$skipped} \${ignored:+--ignore-preflight-errors=$ignored}
}`;
}

/** As in cloud-init, the commands share one shell, and one that fails does not stop the rest. */
function commandsOf(lines: string[]): string {
  return lines.length > 0 ? sh`(set +eu; eval ${lines.join('\n')}) </dev/null || true` : '';
}

export function bootstrapScript({ machine, config, ownFiles, ignoredChecks }: BootstrapJob): string {
  return script(
    recovery(machine),
    sh`trap ${`rm -f ${INIT_CONFIG} ${JOIN_CONFIG}`} EXIT`,
    sh`rm -f ${SENTINEL}`,
    commandsOf(config.bootCommands),
    writeFileScript(...ownFiles, ...config.files),
    kubeadmFunction(ignoredChecks),
    commandsOf(config.commands),
    sh`[ -e ${SENTINEL} ]`,
  );
}

/** For a control plane whose etcd member has been removed. */
export const RESET_SCRIPT = sh`
kubeadm reset --force --skip-phases=preflight,remove-etcd-member >&2
rm -rf /var/lib/etcd/member`;
