import type { SshHost } from './ssh-host.ts';

export interface HostImage {
  names: readonly string[];
  archive: string;
  sha256: string;
}

export interface HostPayload {
  files: readonly { path: string; source: string; sha256: string; mode: number }[];
  images: readonly HostImage[];
  pauseImage: string;
}

export interface PrepareOptions {
  owner: string;
  payload: HostPayload;
  /** Recorded, so that `cleanHost` takes it off the host. */
  virtualIp?: string | undefined;
  signal: AbortSignal;
}

export declare function prepareHost(host: SshHost, options: PrepareOptions): Promise<void>;
export declare function switchVersion(host: SshHost, options: PrepareOptions): Promise<void>;
export declare function stagedPath(payload: HostPayload, program: string): string;
export declare function importImages(
  host: SshHost,
  options: { owner: string; images: readonly HostImage[]; signal: AbortSignal },
): Promise<void>;
