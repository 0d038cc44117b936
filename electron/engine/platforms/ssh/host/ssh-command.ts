// The command line of the system's `ssh`.
import { InputError, SlipwayError } from '../../../../../shared/common/errors.ts';
import { addressProblem } from '../../../../../shared/common/hosts.ts';
import { shellWord } from '../../../../../shared/common/shell.ts';
import type { Command } from '../../../../../shared/node/process/child.ts';
import { findOnPath, findTool } from '../../../../../shared/node/process/programs.ts';
import type { Destination } from './failures.ts';

export interface Route {
  address: string;
  /** For `ssh -F`. */
  configFile?: string | undefined;
  /** The address comes from the user's SSH configuration, where a bastion's may take any form. */
  isJump?: boolean;
}

export type Settings = Record<string, string | number>;

/** These win over the user's configuration. All else is as the user has it. */
const SETTINGS: Settings = {
  BatchMode: 'yes',
  StrictHostKeyChecking: 'yes',
  UpdateHostKeys: 'no',
  ForwardAgent: 'no',
  ForwardX11: 'no',
  GSSAPIDelegateCredentials: 'no',
  ClearAllForwardings: 'yes',
  Tunnel: 'no',
  PermitLocalCommand: 'no',
  RemoteCommand: 'none',
  RequestTTY: 'no',
  ControlMaster: 'no',
  ControlPath: 'none',
  ControlPersist: 'no',
  // The quieter levels leave out the reason why a jump host could not connect.
  LogLevel: 'INFO',
  ConnectTimeout: 15,
  ServerAliveInterval: 5,
  ServerAliveCountMax: 6,
};

const configFlags = (configFile: string | undefined): string[] => (configFile ? ['-F', configFile] : []);

export function destinationOf({ address, configFile }: Route): Destination {
  return { address, command: ['ssh', ...configFlags(configFile), address].map(shellWord).join(' ') };
}

export function sshCommand(
  { address, configFile, isJump }: Route,
  { settings, flags = [], remote }: { settings?: Settings; flags?: readonly string[]; remote?: string },
): Command {
  const problem = !isJump && addressProblem(address);
  if (problem) throw new InputError('invalid-address', problem, { remedy: 'Correct the address.' });
  const program = findOnPath('ssh') ?? findTool('ssh');
  if (!program)
    throw new SlipwayError('tool-missing', 'This computer has no ssh.', { remedy: 'Install the OpenSSH client.' });
  const options = Object.entries({ ...SETTINGS, ...settings }).flatMap(([key, value]) => ['-o', `${key}=${value}`]);
  return {
    program,
    args: [...configFlags(configFile), ...flags, ...options, '--', address, ...(remote ? [remote] : [])],
    // The user's agent and ProxyCommand may need any variable. A jump host's ssh does not get BatchMode, but with no
    // terminal and no askpass it cannot ask either.
    env: { ...process.env, SSH_ASKPASS_REQUIRE: 'never' },
  };
}
