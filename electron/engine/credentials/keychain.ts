// The OS keychain, through the OS's own tool, so that the window and the command line see the same entries.
import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import type { SecretStorageStatus } from '../../../shared/common/answers.ts';
import { messageOf, SlipwayError } from '../../../shared/common/errors.ts';
import { os } from '../../../shared/node/os/index.ts';
import type { KeychainRequest, KeychainTool } from '../../../shared/node/os/operating-system.ts';
import { Child } from '../../../shared/node/process/child.ts';
import { baseEnvironment } from '../../../shared/node/process/environment.ts';
import { findTool } from '../../../shared/node/process/programs.ts';
import { unlessAborted } from '../../../shared/node/async/wait.ts';

/** Long enough for the user to unlock it. */
const LIMIT_S = 120;
const KEY = /^[\da-f]{64}$/;

function unavailable(why: string): SlipwayError {
  return new SlipwayError('no-keychain', `There is no keychain to use: ${why}.`, {
    remedy: 'Unlock or install one, or keep the secrets in an owner-only file, or have Slipway ask each time.',
  });
}

function findKeychain(): { tool: KeychainTool; program: string } {
  const tool = os.keychain;
  if (process.env.SLIPWAY_KEYCHAIN === 'off') throw unavailable('SLIPWAY_KEYCHAIN is off');
  if (!tool) throw unavailable(`Slipway does not use the one in ${os.title}`);
  if (!tool.isInSession()) throw unavailable('this is not a desktop session');
  const program = findTool(tool.program);
  if (program) return { tool, program };
  throw unavailable(`${tool.program} is not installed${tool.comesWith ? ` (it comes with ${tool.comesWith})` : ''}`);
}

async function run(request: (tool: KeychainTool) => KeychainRequest): Promise<string[]> {
  const { tool, program } = findKeychain();
  const { args, input } = request(tool);
  const env = baseEnvironment(tool.variables);
  const output: string[] = [];
  const stdin = input === undefined ? undefined : Readable.from([input]);
  const child = new Child({ program, args, env }, (line) => output.push(line), stdin);
  try {
    const exit = await unlessAborted(child.exited, AbortSignal.timeout(LIMIT_S * 1000)).catch(() => {
      throw unavailable(`it did not answer within ${LIMIT_S} s`);
    });
    if (exit.ok || tool.isAbsent(child.exitCode, output)) return output;
    throw unavailable(output.findLast((line) => !KEY.test(line))?.replace(/\.$/, '') ?? `${tool.program} ${exit.how}`);
  } finally {
    await child.stop(0);
  }
}

export async function readKey(id: string): Promise<Buffer | undefined> {
  const key = (await run((tool) => tool.lookup(id))).find((line) => KEY.test(line));
  return key === undefined ? undefined : Buffer.from(key, 'hex');
}

export async function deleteKey(id: string): Promise<void> {
  await run((tool) => tool.clear(id));
}

/** Returns the new entry's id. */
export async function addKey(label: string, key: Buffer): Promise<string> {
  const id = randomUUID();
  await run((tool) => tool.store(id, label, key.toString('hex')));
  if ((await readKey(id))?.equals(key)) return id;
  throw unavailable('it did not keep what it was given');
}

/** `tryWriting` also finds a keychain that is locked, and may make the desktop ask to unlock it. */
export async function secretStorageStatus({ tryWriting = false } = {}): Promise<SecretStorageStatus> {
  try {
    if (tryWriting) await deleteKey(await addKey('Slipway: a test', Buffer.alloc(32)));
    else await readKey(randomUUID());
    return { keychain: true, detail: `Secrets are protected by ${findKeychain().tool.title}.` };
  } catch (error) {
    return { keychain: false, detail: messageOf(error) };
  }
}
