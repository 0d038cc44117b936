// Host keys that the user's known_hosts lacks. `ssh` itself judges a key, and writes the line that is added for it.
import { createHash } from 'node:crypto';
import { appendFile, mkdtemp } from 'node:fs/promises';
import { devNull, userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import type { HostKey } from '../../../../../shared/common/checks.ts';
import { SlipwayError } from '../../../../../shared/common/errors.ts';
import { Semaphore } from '../../../../../shared/node/async/semaphore.ts';
import { unlessAborted } from '../../../../../shared/node/async/wait.ts';
import { Child } from '../../../../../shared/node/process/child.ts';
import { makePrivateFolder, readIfPresent, removeWhole } from '../../../../../shared/node/storage/files.ts';
import { runtimeFolder } from '../../../paths/runtime-folder.ts';
import { loginFailure } from './failures.ts';
import { Report } from './script.ts';
import { LOGIN_LIMIT_MS } from './shared-connection.ts';
import { destinationOf, type Route, type Settings, sshCommand } from './ssh-command.ts';

const MAX_JUMPS = 8;

/** The host's key is checked before any login, so none of the user's keys is shown to a host that is not trusted yet. */
const NO_LOGIN: Settings = { PreferredAuthentications: 'none' };

/** A host, or a jump host. `through` are the jump hosts before it in the same ProxyJump. */
interface Stop extends Route {
  through?: string | undefined;
}

/** A key, with the `lines` that ssh writes for it. */
type Unknown = Omit<HostKey, 'address'> & { lines: string };

async function ssh(
  stop: Stop,
  how: Parameters<typeof sshCommand>[1],
  signal: AbortSignal,
): Promise<{ ok: boolean; lines: string[] }> {
  const settings = { ...how.settings, ...(stop.through && { ProxyJump: stop.through }) };
  const lines: string[] = [];
  const child = new Child(sshCommand(stop, { ...how, settings }), (line) => lines.length < 1000 && lines.push(line));
  const limit = setTimeout(() => lines.push('The login timed out.') && void child.stop(0), LOGIN_LIMIT_MS);
  try {
    return { ok: (await unlessAborted(child.exited, signal)).ok, lines };
  } finally {
    clearTimeout(limit);
    await child.stop(0);
  }
}

async function configurationOf(stop: Stop, signal: AbortSignal): Promise<Report> {
  const { ok, lines } = await ssh(stop, { flags: ['-G'] }, signal);
  if (!ok) throw loginFailure(destinationOf(stop), lines);
  return new Report(lines.join('\n'));
}

/** In the order in which they are passed. Only the first of a ProxyJump follows a ProxyJump of its own. */
async function jumpsTo(stop: Stop, signal: AbortSignal, depth = 0): Promise<Stop[]> {
  const hops = (await configurationOf(stop, signal)).one('proxyjump')?.split(',') ?? [];
  const jumps = hops.map((hop, index) => ({
    address: /:\d+$/.test(hop) && !hop.startsWith('ssh://') ? `ssh://${hop}` : hop,
    configFile: stop.configFile,
    isJump: true,
    through: hops.slice(0, index).join(','),
  }));
  if (!jumps[0]) return [];
  if (depth < MAX_JUMPS) return [...(await jumpsTo(jumps[0], signal, depth + 1)), ...jumps];
  throw new SlipwayError('ssh-failed', `The jump hosts on the way to ${stop.address} lead in a circle.`, {
    remedy: 'Give the jump host `ProxyJump none` in your SSH configuration.',
  });
}

/** The keys in the text of a known_hosts file. */
export function keysIn(text: string): Pick<HostKey, 'type' | 'fingerprint'>[] {
  return [...text.matchAll(/^[^#@\s]\S* +(?:sk-)?(?:ssh-)?([a-z\d]+)\S* +([\w+/=]+)/gm)].map(
    ([, type = '', key = '']) => ({
      type: type.toUpperCase(),
      fingerprint: `SHA256:${createHash('sha256').update(key, 'base64').digest('base64').replace(/=+$/, '')}`,
    }),
  );
}

function knownHostsFile(configuration: Report, stop: Stop): string {
  const [file = 'none'] = configuration.one('userknownhostsfile')?.split(/ (?=[/~])/) ?? [];
  if (file !== 'none' && file !== devNull) return file.replace(/^~(?=\/)/, () => userInfo().homedir);
  throw new SlipwayError('host-key-unknown', `Your SSH configuration keeps no host key for ${stop.address}.`, {
    remedy:
      'Slipway talks only to hosts whose keys you have approved. Give it a UserKnownHostsFile that is a real file.',
  });
}

/** Has ssh accept the key into a file of ours. */
async function fetchKey(stop: Stop, signal: AbortSignal): Promise<Unknown> {
  const configuration = await configurationOf(stop, signal);
  const file = knownHostsFile(configuration, stop);
  const folder = await mkdtemp(join(await runtimeFolder(), 'host-key-'));
  try {
    const scratch = join(folder, 'known_hosts');
    const settings = { ...NO_LOGIN, StrictHostKeyChecking: 'accept-new', UserKnownHostsFile: `"${scratch}"` };
    const said = await ssh(stop, { settings, remote: 'exit' }, signal);
    const lines = (await readIfPresent(scratch)) ?? '';
    const [key] = keysIn(lines);
    // Then it is not this host's key that is unknown, but one that a ProxyCommand meets.
    if (!key) throw loginFailure(destinationOf(stop), said.lines);
    const [host = stop.address, port] = [configuration.one('hostname'), configuration.one('port')];
    const name = configuration.one('hostkeyalias') ?? (port === '22' ? host : `[${host}]:${port}`);
    return { ...key, name, file, lines };
  } finally {
    await removeWhole(folder);
  }
}

/** Throws if the key has changed, or cannot be seen. */
async function unknownKeyOf(stop: Stop, signal: AbortSignal): Promise<Unknown | undefined> {
  const { ok, lines } = await ssh(stop, { settings: NO_LOGIN, remote: 'exit' }, signal);
  if (ok) return undefined;
  const failure = loginFailure(destinationOf(stop), lines);
  if (failure.code === 'host-key-unknown') return fetchKey(stop, signal);
  if (failure.code === 'ssh-denied') return undefined;
  throw failure;
}

/** One look at the keys of several hosts, in which a jump host that they share is asked once. */
export class KeySurvey {
  readonly #signal: AbortSignal;
  readonly #asked = new Map<string, Promise<Unknown | undefined>>();

  constructor(signal: AbortSignal) {
    this.#signal = signal;
  }

  /** Comes before any connection to the host: our settings do not reach a jump host's ssh, which might accept any key. */
  async ofJumps(route: Route): Promise<Unknown | undefined> {
    for (const jump of await jumpsTo(route, this.#signal)) {
      const unknown = await this.of(jump);
      if (unknown) return unknown;
    }
    return undefined;
  }

  of(stop: Stop): Promise<Unknown | undefined> {
    const id = `${stop.through ?? ''} ${stop.address}`;
    const asked = this.#asked.get(id) ?? unknownKeyOf(stop, this.#signal);
    this.#asked.set(id, asked);
    return asked;
  }
}

const approvals = new Semaphore(1);

/** Adds the first unknown key on the way to the host to the user's known_hosts, if it has that fingerprint. */
export function approveHostKey(route: Route, fingerprint: string, signal: AbortSignal): Promise<void> {
  return approvals.run(async () => {
    const survey = new KeySurvey(signal);
    const unknown = (await survey.ofJumps(route)) ?? (await survey.of(route));
    if (!unknown) return;
    const { name, file, lines } = unknown;
    const held = (await readIfPresent(file)) ?? '';
    if (keysIn(lines).every((key) => key.fingerprint === fingerprint)) {
      await makePrivateFolder(dirname(file));
      await appendFile(file, held === '' || held.endsWith('\n') ? lines : `\n${lines}`, { mode: 0o600 });
    } else if (!keysIn(held).some((key) => key.fingerprint === fingerprint)) {
      const message = `${name} now shows the key ${unknown.fingerprint}, not the one that you approved.`;
      throw new SlipwayError('host-key-changed', message, {
        remedy: 'Nothing was added to known_hosts. Find out why the key changed before you approve it.',
      });
    }
  }, signal);
}
