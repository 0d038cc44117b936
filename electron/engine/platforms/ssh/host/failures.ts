// What `ssh`, `sudo` and a script say when they fail, as a cause and a fix.
import type { ErrorCode } from '../../../../../shared/common/error-codes.ts';
import { type ErrorDetails, SlipwayError } from '../../../../../shared/common/errors.ts';

/** The script ran, and ended with a status other than 0. */
export class ScriptError extends SlipwayError {
  readonly exitCode: number;

  constructor(message: string, exitCode: number, details: ErrorDetails) {
    super('host-script-failed', message, details);
    this.exitCode = exitCode;
  }
}

/** The host did not answer, or stopped answering. A script that had started may still be running. */
export function isConnectionFailure(error: unknown): error is SlipwayError {
  return error instanceof SlipwayError && (error.code === 'ssh-cut' || error.code === 'host-unreachable');
}

/** `address` is the host's, and `command` is the `ssh` command with which the user can try it. */
export interface Destination {
  address: string;
  command: string;
}

type Cause = [said: RegExp, code: ErrorCode, message: string, remedy: string];

function causes({ address, command }: Destination, said: string): Cause[] {
  const changed = /Host key for (\S+) has changed/.exec(said)?.[1] ?? address;
  const forget = /^\s*(ssh-keygen -f .*)$/m.exec(said)?.[1] ?? `ssh-keygen -R ${changed}`;
  const sudoers = 'give the user sudo without a password: put `USER ALL=(ALL) NOPASSWD: ALL` in /etc/sudoers.d/USER';
  // prettier-ignore
  return [
    [/REVOKED HOST KEY|revoked by file/, 'host-key-changed', `A host key on the way to ${address} is marked as revoked.`,
      'Find out why it was revoked, and give the host a new key.'],
    [/IDENTIFICATION HAS CHANGED/, 'host-key-changed', `The host key of ${changed} is not the one in your known_hosts.`,
      `Someone may be intercepting the connection. If you know that the host was reinstalled, forget its old key: ${forget}`],
    [/Host key verification failed/, 'host-key-unknown', `A host key on the way to ${address} is not in your known_hosts.`,
      `Run \`${command}\`, compare the fingerprint with the host’s own, and accept it.`],
    [/Bad configuration option|bad configuration options|open user config file|Bad owner or permissions/, 'ssh-failed',
      `Your SSH configuration cannot be used: ${said.split('\n')[0]}`, 'Correct that file.'],
    [/Could not resolve hostname|open failed: .*(Name or service|name resolution)/, 'host-unreachable',
      `The name ${/resolve hostname (\S+):/.exec(said)?.[1] ?? `of ${address}`} cannot be resolved.`,
      'Check its spelling, give an IP address, or add a Host entry with a HostName to your SSH configuration.'],
    [/Connection refused/, 'host-unreachable', `The connection to ${address} was refused.`,
      'Start sshd there. If it listens on another port, write the address as ssh://user@host:port.'],
    [/(Connection|Operation|The login) timed out|No route to host|Network is unreachable|Host is down|server \S+ not responding/, 'host-unreachable',
      `${address} does not answer.`, 'Check that the host is on, and that no firewall or missing VPN is in the way.'],
    [/administratively prohibited/, 'ssh-failed', `The jump host will not pass a connection on to ${address}.`,
      'Set AllowTcpForwarding in the jump host’s sshd_config.'],
    [/UNPROTECTED PRIVATE KEY/, 'ssh-denied', `ssh ignores your key for ${address}, because others can read it.`,
      'Make the key’s file private, with `chmod 600`.'],
    [/Too many authentication failures/, 'ssh-denied', `${address} hung up after too many keys were offered.`,
      'Name its key in your SSH configuration, with IdentityFile and `IdentitiesOnly yes`.'],
    [/Permission denied \(/, 'ssh-denied', `${/(\S+): Permission denied \(/.exec(said)?.[1] ?? address} accepts none of your SSH keys.`,
      'Check the user’s name, and install your key with `ssh-copy-id`. Slipway types no password, so add a key that has a passphrase to your agent with `ssh-add`.'],
    [/sudo.*(password is required|authentication is required)/, 'sudo-refused', `sudo on ${address} asks for a password.`,
      `Log in as root, or ${sudoers}.`],
    [/not in the sudoers|not allowed to (execute|run)|may not run sudo/, 'sudo-refused', `The user may not use sudo on ${address}.`,
      `Log in as root, or ${sudoers}.`],
    [/must have a tty/, 'sudo-refused', `sudo on ${address} insists on a terminal.`, 'Remove `requiretty` from its sudoers file.'],
    [/sudo: (command )?not found/, 'sudo-refused', `The user is not root, and ${address} has no sudo.`,
      `Log in as root, or install sudo and ${sudoers}.`],
    [/Connection (closed|reset)|closed by remote host|Broken pipe/, 'host-unreachable',
      `${address} closed the connection before the login.`, `It may still be starting. Check that \`${command}\` works.`],
  ];
}

/** `lines` are what was printed before the script could start. */
export function loginFailure(destination: Destination, lines: readonly string[]): SlipwayError {
  const said = lines.join('\n');
  const [, code, message, remedy] = causes(destination, said).find(([pattern]) => pattern.test(said)) ?? [
    undefined,
    'ssh-failed',
    `Could not run a command on ${destination.address}${lines.length > 0 ? `: ${lines.at(-1)}` : '.'}`,
    `Check that \`${destination.command} sh -c id\` works without a question.`,
  ];
  return new SlipwayError(code, message, { remedy, logTail: [...lines] });
}

export function cutFailure({ address, command }: Destination): SlipwayError {
  return new SlipwayError('ssh-cut', `The connection to ${address} was cut.`, {
    remedy: `Check that \`${command}\` works, then try again.`,
  });
}
