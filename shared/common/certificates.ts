// When a kubeadm cluster's certificates expire, and what both faces say of that.

const DAY_MS = 86_400_000;
export const WARNING_DAYS = 90;

export interface CertificateExpiry {
  /** The earlier of the two below. */
  expiresAt: number;
  /** Of the control plane whose certificates end first. Absent where another manager renews them. */
  controlPlane?: number;
  /** Of the saved kubeconfig. */
  kubeconfig?: number;
  /** No run has read the control plane's date yet, so it is the earliest that it can be. */
  isEstimate?: boolean;
  /** `expiring` in the last 90 days. */
  state: 'valid' | 'expiring' | 'expired';
}

export function expiryState(expiresAt: number, now = Date.now()): CertificateExpiry['state'] {
  if (expiresAt <= now) return 'expired';
  return expiresAt - now <= WARNING_DAYS * DAY_MS ? 'expiring' : 'valid';
}

/** `2027-03-01`, in UTC. */
export const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

/** Follows "Certificates": `expire on 2027-03-01`. */
export function describeExpiry({ expiresAt, controlPlane, isEstimate, state }: CertificateExpiry): string {
  const isUnsure = isEstimate && expiresAt === controlPlane;
  if (state === 'expired') return `${isUnsure ? 'may have expired' : 'expired'} on ${dayOf(expiresAt)}`;
  return `expire on ${dayOf(expiresAt)}${isUnsure ? ' at the earliest' : ''}`;
}

/** What follows from the date, once it is near. */
export function expiryWarning(
  { expiresAt, controlPlane, state }: CertificateExpiry,
  now = Date.now(),
): string | undefined {
  if (state === 'valid') return undefined;
  const days = Math.ceil((expiresAt - now) / DAY_MS);
  const when = days > 1 ? `In ${days} days` : 'Within a day';
  if (expiresAt === controlPlane)
    return state === 'expired'
      ? 'The control plane does not work with expired certificates.'
      : `${when} the control plane stops working, unless its certificates are renewed.`;
  return state === 'expired'
    ? 'The cluster no longer accepts the saved kubeconfig.'
    : `${when} the cluster stops accepting the saved kubeconfig, unless it is renewed.`;
}
