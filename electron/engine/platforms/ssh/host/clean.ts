import type { SshHost } from './ssh-host.ts';

export declare function cleanHost(
  host: SshHost,
  options: { owner: string; keepStorage: boolean; signal: AbortSignal },
): Promise<'cleaned' | 'not-ours'>;
