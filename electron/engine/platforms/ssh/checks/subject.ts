// A host that the checks could look at.
import type { Finding } from '../../../../../shared/common/checks.ts';
import { toFailure } from '../../../../../shared/common/errors.ts';
import type { PlacedHost } from '../../../../../shared/common/hosts.ts';
import type { HostFacts } from '../host/facts.ts';
import type { SshHost } from '../host/ssh-host.ts';

export interface Subject {
  placed: PlacedHost;
  /** What messages call it. */
  title: string;
  /** Its place in the answers, such as `hosts.0`. */
  field: string;
  ssh: SshHost;
  facts: HostFacts;
  /** At which the other hosts reach it. */
  nodeAddress: string | undefined;
  /** This cluster has claimed it, so what is on it is ours. */
  isOurs: boolean;
}

export const isControlPlane = ({ placed }: Subject): boolean => placed.role === 'control-plane';

type More = Pick<Finding, 'command' | 'field'>;

export function blocks(detail: string, fix: string, more: More = {}): Finding {
  return { status: 'block', detail, fix, ...more };
}

export function warns(detail: string, fix: string, more: More = {}): Finding {
  return { status: 'warn', detail, fix, ...more };
}

export function failed(error: unknown): Finding {
  const { message, remedy } = toFailure(error);
  return blocks(message, remedy);
}

/** One check that looks at several things says all that is wrong, or else `fine`. */
export function merged(fine: string, ...findings: (Finding | false | undefined)[]): Finding {
  const found = findings.filter((finding) => !!finding);
  const blocking = found.filter(({ status }) => status === 'block');
  const worst = blocking.length > 0 ? blocking : found;
  if (!worst[0]) return { status: 'pass', detail: fine };
  const all = (key: 'detail' | 'fix'): string => [...new Set(worst.map((finding) => finding[key]))].join(' ');
  return { ...worst[0], detail: all('detail'), fix: all('fix') };
}
