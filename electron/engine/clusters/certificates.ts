// Runs record when the control plane's certificates expire, so that a status can tell without a system.
import { X509Certificate } from 'node:crypto';
import { type CertificateExpiry, expiryState } from '../../../shared/common/certificates.ts';
import { readIfPresent } from '../../../shared/node/storage/files.ts';
import type { ClusterRecord, ClusterStore } from './store.ts';
import type { CapiObject, ClusterView } from './view/view.ts';

/** How long kubeadm's certificates and Cluster API's kubeconfig last. */
export const CERTIFICATE_DAYS = 365;
const LIFETIME_MS = CERTIFICATE_DAYS * 86_400_000;
/** On a Machine, it overrides the date that Cluster API read when the machine joined. */
export const EXPIRY_ANNOTATION = 'machine.cluster.x-k8s.io/certificates-expiry';

/** Of each certificate in the text. */
export function expiriesIn(pem: string): number[] {
  const certificates = pem.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
  return certificates.map((one) => new X509Certificate(one).validToDate.getTime());
}

/** Cluster API reads the date only once the cluster has settled. Until then the machine is new, so its age tells. */
function machineExpiry({ metadata, status }: CapiObject): number {
  const date = metadata.annotations?.[EXPIRY_ANNOTATION] ?? status?.certificatesExpiryDate;
  return date ? Date.parse(date) : Date.parse(metadata.creationTimestamp ?? '') + LIFETIME_MS;
}

/** Nothing for a control plane that is not kubeadm's. */
export function controlPlaneExpiry(view: ClusterView): number | undefined {
  const { controlPlane } = view;
  const machines = controlPlane?.kind === 'KubeadmControlPlane' ? view.machinesOf(controlPlane) : [];
  const dates = machines.map(machineExpiry).filter(Number.isFinite);
  return dates.length > 0 ? Math.min(...dates) : undefined;
}

/** The user can edit the file, so whatever cannot be read as a certificate has no date. */
async function kubeconfigExpiry(path: string): Promise<number | undefined> {
  try {
    const [, data = ''] = /client-certificate-data: *"?([\w+/=]+)/.exec((await readIfPresent(path)) ?? '') ?? [];
    return expiriesIn(Buffer.from(data, 'base64').toString())[0];
  } catch {
    return undefined;
  }
}

export async function certificatesOf(
  store: ClusterStore,
  { certificatesExpireAt, createdAt, phase, answers }: ClusterRecord,
): Promise<CertificateExpiry | undefined> {
  const kubeconfig = await kubeconfigExpiry(store.kubeconfig);
  // A user's template may have a control plane that its cloud renews.
  const estimate = kubeconfig !== undefined && !answers.template ? createdAt + LIFETIME_MS : undefined;
  const controlPlane = phase === 'moved' ? undefined : (certificatesExpireAt ?? estimate);
  const expiresAt = Math.min(controlPlane ?? Infinity, kubeconfig ?? Infinity);
  if (expiresAt === Infinity) return undefined;
  const isEstimate = (controlPlane !== undefined && certificatesExpireAt === undefined) || undefined;
  return { expiresAt, controlPlane, kubeconfig, isEstimate, state: expiryState(expiresAt) };
}
