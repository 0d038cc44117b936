export interface SshOptions {
  /** For `ssh -F`. */
  configFile?: string | undefined;
  /** Hears what Slipway does on the host, and what scripts write to standard error. */
  log?: (line: string) => void;
}

export interface RunOptions {
  signal: AbortSignal;
  /** The script's standard input. */
  input?: string | Buffer | AsyncIterable<Buffer>;
  /** Hears both standard output and standard error, in place of `log`. */
  onLine?: (line: string) => void;
  /** Completes "Could not … on HOST", such as `join the cluster`. */
  what?: string;
  /** What the user should do if the script fails. */
  remedy?: string;
}

export type JobState = 'absent' | 'running' | 'succeeded' | 'failed' | 'lost';

export declare class SshHost {
  readonly address: string;
  readonly log: (line: string) => void;
  constructor(address: string, options?: SshOptions);
  run(script: string, options: RunOptions): Promise<string>;
  runToEnd(name: string, script: string, options: Omit<RunOptions, 'input'>): Promise<void>;
  jobState(name: string, signal: AbortSignal): Promise<JobState>;
  forgetJob(name: string, signal: AbortSignal): Promise<void>;
  writeFile(path: string, contents: string | Buffer, options: { signal: AbortSignal; mode?: number }): Promise<void>;
  close(): Promise<void>;
}
