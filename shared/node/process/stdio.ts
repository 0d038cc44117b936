export type OutputName = 'stdout' | 'stderr';

/** Where a command's bytes come from and go to. */
export interface Stdio {
  /** Absent: it has none. If this throws, the command is ended, and never sees its input end. */
  input?: AsyncIterable<Buffer>;
  /** The command waits while this does, which keeps memory bounded. If it throws, the command is ended. */
  write: (stream: OutputName, bytes: Buffer) => Promise<void> | void;
}
