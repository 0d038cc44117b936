/** A key goes in `input`, never in `args`, which every user can see. */
export interface KeychainRequest {
  args: string[];
  input?: string;
}

/** The program through which the OS's keychain is used. */
export interface KeychainTool {
  program: string;
  /** What to install when the program is missing. */
  comesWith?: string;
  /** Completes "Secrets are protected by …". */
  title: string;
  /** The variables of our environment that the program needs. */
  variables: readonly string[];
  /** Whether this session has a keychain for the program to talk to. */
  isInSession: () => boolean;
  store: (id: string, label: string, key: string) => KeychainRequest;
  lookup: (id: string) => KeychainRequest;
  clear: (id: string) => KeychainRequest;
  /** Whether a failure only means that there is no such entry. */
  isAbsent: (exitCode: number | undefined, output: string[]) => boolean;
}

/** All that differs between the systems that Slipway runs on. */
export interface OperatingSystem {
  title: string;
  /** What upstream's downloads call this OS, and what they are packed as. */
  downloads: { go: string; node: string; archive: 'tar.gz' | 'zip' };
  installGoCommand: string;

  /** Whether this OS runs Linux programs itself, as a node and the making of images need. */
  isLinux: boolean;
  /** Whether the free memory that it reports includes what can be reclaimed. */
  countsReclaimableMemory: boolean;
  /** Whether About, Settings and Quit belong in a menu named after the app. */
  hasAppMenu: boolean;
  /** Whether its OpenSSH has ControlMaster. */
  sharesSshConnections: boolean;

  /** Where this OS expects our state. */
  stateFolder: () => string;
  /** Where this OS expects all programs' caches. */
  cachesFolder: () => string;
  /** Where this OS expects all programs' settings, when XDG_CONFIG_HOME is not set. */
  configFolder: (home: string) => string;
  executableName: (name: string) => string;
  /** The shell command that prints a file. */
  printCommand: string;
  keychain: KeychainTool | undefined;

  /** Whether a child can lead a group, which a negative pid then names. */
  hasProcessGroups: boolean;
  /** The command line that runs a program for only as long as we hold the pipe that is its descriptor 3. */
  tethered: (program: string, args: readonly string[]) => [string, ...string[]];
  /** Differs between any two processes that ever had this pid; `undefined` when none has it now. Rejects if it cannot tell. */
  startMarkOf: (pid: number) => Promise<string | undefined>;
  /** Whether the listener on a TCP port is the process `leader` or another of its group. */
  groupListensOn: (leader: number, port: number) => Promise<boolean>;
  /** Of this process. 0 where that cannot be known. */
  highestOpenFd: () => number;
}
