// Logging in to the hosts, and finding out what each is.
import { type Finding, type HostKey, pass } from '../../../../../shared/common/checks.ts';
import { SlipwayError } from '../../../../../shared/common/errors.ts';
import { Semaphore } from '../../../../../shared/node/async/semaphore.ts';
import { unlessAborted } from '../../../../../shared/node/async/wait.ts';
import { limitSignal } from '../../../runs/endings.ts';
import { inspectHost } from '../host/facts.ts';
import { KeySurvey } from '../host/host-keys.ts';
import { blocks, failed, type Subject } from './subject.ts';

/** A host that is only compared with may well be dead, and is not waited for. */
const COMPARED_LIMIT_MS = 8000;
/** A jump host drops connections once ten are logging in. A turn is short, so that dead hosts hold up no other. */
const LOGINS = { atOnce: 8, turnMs: 2000 };

export interface Listed extends Pick<Subject, 'placed' | 'title' | 'field' | 'ssh'> {
  isChecked: boolean;
  isSpare: boolean;
}

export interface Visited extends Listed {
  login: Finding;
  /** Absent if the login failed. */
  subject?: Subject;
}

function unknownKey(address: string, { name, type, fingerprint, file }: Omit<HostKey, 'address'>): Finding {
  const finding = blocks(
    `The host key of ${name} is not known yet. It is ${type} ${fingerprint}.`,
    'Compare it with what this prints on that host, and approve it if they are the same.',
    { command: `ssh-keygen -lf /etc/ssh/ssh_host_${type.toLowerCase()}_key.pub` },
  );
  return { ...finding, hostKey: { address, name, type, fingerprint, file } };
}

async function visit(
  listed: Listed,
  keys: KeySurvey,
  owner: string | undefined,
  signal: AbortSignal,
): Promise<Visited> {
  const { placed, ssh, isChecked } = listed;
  const ofJump = await unlessAborted(keys.ofJumps(ssh.route), signal);
  if (ofJump) return { ...listed, login: unknownKey(ssh.address, ofJump) };
  try {
    const facts = await inspectHost(ssh, { signal });
    const isOurs = owner !== undefined && facts.owner === owner;
    const subject = { ...listed, facts, isOurs, nodeAddress: placed.nodeAddress ?? facts.defaultAddress };
    return { ...listed, subject, login: pass('Slipway can act as root.') };
  } catch (error) {
    const own =
      isChecked && error instanceof SlipwayError && error.code === 'host-key-unknown' && (await keys.of(ssh.route));
    if (own) return { ...listed, login: unknownKey(ssh.address, own) };
    throw error;
  }
}

export function visitAll(hosts: readonly Listed[], owner: string | undefined, signal: AbortSignal): Promise<Visited[]> {
  const keys = new KeySurvey(signal);
  const turns = new Semaphore(LOGINS.atOnce);
  async function takeTurn(listed: Listed): Promise<{ visiting: Promise<Visited> }> {
    const limits = listed.isChecked ? [] : [limitSignal(COMPARED_LIMIT_MS, listed.title)];
    const visiting = visit(listed, keys, owner, AbortSignal.any([signal, ...limits])).catch(
      (error: unknown): Visited => ({ ...listed, login: failed(error) }),
    );
    await unlessAborted(visiting, AbortSignal.timeout(LOGINS.turnMs)).catch(() => undefined);
    return { visiting };
  }
  return Promise.all(hosts.map(async (listed) => (await turns.run(() => takeTurn(listed))).visiting));
}
