import type { Answers } from '../../../../shared/common/answers.ts';
import type { CheckResult } from '../../../../shared/common/checks.ts';

export interface SshCheckOptions {
  /** The addresses to check. The other hosts are only compared with these. By default, all. */
  only?: readonly string[];
  /** The cluster that they are for, once it exists. Hosts that it has claimed pass. */
  owner?: string;
  signal?: AbortSignal;
}

export declare function sshChecks(answers: Answers, options?: SshCheckOptions): Promise<CheckResult[]>;
