import type { Answers } from './answers.ts';

/** The key of a host, or of a jump host on the way to it, that the user's known_hosts lacks. */
export interface HostKey {
  /** The host that was to be reached. */
  address: string;
  /** Whose key it is, as known_hosts names it. */
  name: string;
  /** Such as `ED25519`. */
  type: string;
  /** `SHA256:…` */
  fingerprint: string;
  /** The known_hosts file that it goes into. */
  file: string;
}

/** The outcome of one look at this machine, an account or a host. */
export interface CheckResult {
  id: string;
  title: string;
  status: 'pass' | 'warn' | 'block';
  /** What was found. */
  detail: string;
  /** What to do about a warning or a block. */
  fix?: string;
  /** A shell command that carries out the fix. */
  command?: string;
  /** Slipway can carry out the fix itself, if the user agrees. `creates` names all that it would make. */
  repair?: { label: string; creates: string[] };
  /** A server's certificate that the user may accept, by setting `variable` to `value`. */
  approval?: { variable: string; value: string; subject: string; issuer: string; expires: string };
  /** The address of the host that the check is about. */
  host?: string;
  /** A key that only the user may approve. */
  hostKey?: HostKey;
  /** The answer that the check is about, such as `variables.AWS_SSH_KEY_NAME`. */
  field?: string;
  /** A change of answers that makes this check unnecessary. */
  alternative?: { label: string; answers: Partial<Pick<Answers, 'workers'>> };
}

/** What one check found, before it is given its id and title. */
export type Finding = Omit<CheckResult, 'id' | 'title'>;

export function pass(detail: string): Finding {
  return { status: 'pass', detail };
}

export function block(variable: string, detail: string, fix: string): Finding {
  return { status: 'block', detail, fix, field: `variables.${variable}` };
}

export function warn(variable: string, detail: string, fix: string): Finding {
  return { ...block(variable, detail, fix), status: 'warn' };
}
