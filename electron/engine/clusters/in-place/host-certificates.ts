// The certificates on a host: reading their dates, and renewing them.
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { MACHINE } from '../../../../shared/node/kube/cluster-api.ts';
import { reference } from '../../../../shared/node/kube/objects.ts';
import { issue, type KeyPair } from '../../system/certificates.ts';
import { CERTIFICATE_DAYS, expiriesIn, EXPIRY_ANNOTATION } from '../certificates.ts';
import type { ManagementCluster } from '../session/management.ts';
import type { Member } from './members.ts';

/** On the static pods. kubelet restarts a pod whose manifest has changed, and its mirror then shows that it has. */
export const RENEWED_LABEL = 'slipway.io/renewed';
const KUBELET_PKI = '/var/lib/kubelet/pki';

/** Only the certificates, so that no key leaves the host. */
const printCertificates = (files: string): string => `sed -n '/BEGIN CERTIFICATE/,/END CERTIFICATE/p' ${files}`;

/** The earliest among a control plane's. */
export async function controlPlaneDate({ host }: Member): Promise<number> {
  const files = '/etc/kubernetes/pki/*.crt /etc/kubernetes/pki/etcd/*.crt';
  const dates = expiriesIn(await host.run(printCertificates(files), 'read the certificates'));
  if (dates.length > 0) return Math.min(...dates);
  throw new SlipwayError('state-damaged', `${host.title} has no certificates in /etc/kubernetes/pki.`, {
    remedy: 'Replace its machine.',
  });
}

/** Cluster API reads a machine's date only once, when it joins. */
export async function recordDate(management: ManagementCluster, member: Member): Promise<void> {
  const date = new Date(await controlPlaneDate(member)).toISOString().replace(/\.\d+/, '');
  const machine = reference(MACHINE, member.machine, management.cluster.metadata.namespace);
  const what = 'the certificates’ date to be recorded';
  const patch = { metadata: { annotations: { [EXPIRY_ANNOTATION]: date } } };
  await management.retryTransient(what, (signal) => management.client.patch(machine, patch, '', signal));
  await management.until(({ machines }) =>
    machines.some(
      ({ metadata }) => metadata.name === member.machine && metadata.annotations?.[EXPIRY_ANNOTATION] !== date,
    )
      ? what
      : undefined,
  );
}

/** It needs no API server. `stamp` is made of digits. kubelet ignores files whose names start with a dot. */
export function renewControlPlane({ host }: Member, stamp: string): Promise<void> {
  const script = `kubeadm certs renew all
cd /etc/kubernetes/manifests
umask 077
for component in etcd kube-apiserver kube-controller-manager kube-scheduler; do
  sed -e '\\|^    ${RENEWED_LABEL}:|d' -e 's|^  labels:$|&\\n    ${RENEWED_LABEL}: "${stamp}"|' "$component.yaml" >.renewed
  mv .renewed "$component.yaml"
done`;
  return host.runOnce(`renew-${stamp}`, script, 'renew the certificates');
}

/** kubelet renews its own through the API server, and cannot once it has expired. Tells whether it had. */
export async function reviveKubelet({ host, node }: Member, authority: KeyPair): Promise<boolean> {
  const current = `${KUBELET_PKI}/kubelet-client-current.pem`;
  const [date = 0] = expiriesIn(
    await host.run(`[ ! -e ${current} ] || ${printCertificates(current)}`, 'read kubelet’s certificate'),
  );
  if (date > Date.now()) return false;
  const subject = { name: `system:node:${node}`, group: 'system:nodes', days: CERTIFICATE_DAYS };
  const { cert, key } = await issue(authority, subject);
  const script = `umask 077
cat >${KUBELET_PKI}/kubelet-client-renewed.pem
ln -sf ${KUBELET_PKI}/kubelet-client-renewed.pem ${current}
systemctl restart kubelet`;
  await host.run(script, 'renew kubelet’s certificate', cert + key);
  return true;
}
