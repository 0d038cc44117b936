// The OS keychain, through the OS's own tool, so that the window and the command line see the same entries.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import type { SecretStorageStatus } from '../../shared/answers.ts';
import { messageOf, SlipwayError } from '../../shared/errors.ts';
import { Child } from '../process/child.ts';
import { baseEnvironment } from '../process/environment.ts';
import { findTool } from '../process/tools.ts';
import { unlessAborted } from '../process/wait.ts';

/** Long enough for the user to unlock it. */
const LIMIT_S = 120;
const SESSION_VARIABLES = ['HOME', 'DBUS_SESSION_BUS_ADDRESS', 'XDG_RUNTIME_DIR'];
const KEY = /^[\da-f]{64}$/;

/** A key goes in `input`, never in `args`, which every user can see. */
interface Request {
  args: string[];
  input?: string;
}

interface Tool {
  program: string;
  title: string;
  store: (id: string, label: string, key: string) => Request;
  lookup: (id: string) => Request;
  clear: (id: string) => Request;
  /** Whether a failure only means that there is no such entry. */
  isAbsent: (exitCode: number | undefined, output: string[]) => boolean;
}

const attributes = (id: string): string[] => ['service', 'slipway', 'account', id];

const SECRET_TOOL: Tool = {
  program: 'secret-tool',
  title: "this desktop's keyring",
  store: (id, label, key) => ({ args: ['store', `--label=${label}`, ...attributes(id)], input: key }),
  lookup: (id) => ({ args: ['lookup', ...attributes(id)] }),
  clear: (id) => ({ args: ['clear', ...attributes(id)] }),
  isAbsent: (exitCode, output) => exitCode === 1 && !output.some((line) => line.startsWith('secret-tool:')),
};

const SECURITY: Tool = {
  program: 'security',
  title: 'the macOS keychain',
  store: (id, label, key) => ({
    args: ['-i'],
    input: `add-generic-password -s slipway -a ${id} -l "${label.replaceAll(/[^\w :.-]/g, '')}" -w ${key}\n`,
  }),
  lookup: (id) => ({ args: ['find-generic-password', '-s', 'slipway', '-a', id, '-w'] }),
  clear: (id) => ({ args: ['delete-generic-password', '-s', 'slipway', '-a', id] }),
  isAbsent: (exitCode) => exitCode === 44,
};

const TOOL = process.platform === 'darwin' ? SECURITY : SECRET_TOOL;

function unavailable(why: string): SlipwayError {
  return new SlipwayError('no-keychain', `There is no keychain to use: ${why}.`, {
    remedy: 'Unlock or install one, or keep the secrets in an owner-only file, or have Slipway ask each time.',
  });
}

function findProgram(): string {
  const { SLIPWAY_KEYCHAIN, DBUS_SESSION_BUS_ADDRESS, XDG_RUNTIME_DIR } = process.env;
  if (SLIPWAY_KEYCHAIN === 'off') throw unavailable('SLIPWAY_KEYCHAIN is off');
  if (process.platform === 'win32') throw unavailable('Slipway does not use the one in Windows');
  const hasBus = DBUS_SESSION_BUS_ADDRESS || (XDG_RUNTIME_DIR && existsSync(join(XDG_RUNTIME_DIR, 'bus')));
  if (TOOL === SECRET_TOOL && !hasBus) throw unavailable('this is not a desktop session');
  const program = findTool(TOOL.program);
  if (program) return program;
  throw unavailable(`${TOOL.program} is not installed${TOOL === SECRET_TOOL ? ' (it comes with libsecret)' : ''}`);
}

async function run({ args, input }: Request): Promise<string[]> {
  const env = baseEnvironment();
  for (const name of SESSION_VARIABLES) if (process.env[name]) env[name] = process.env[name];
  const output: string[] = [];
  const stdin = input === undefined ? undefined : Readable.from([input]);
  const child = new Child({ program: findProgram(), args, env }, (line) => output.push(line), stdin);
  try {
    const exit = await unlessAborted(child.exited, AbortSignal.timeout(LIMIT_S * 1000)).catch(() => {
      throw unavailable(`it did not answer within ${LIMIT_S} s`);
    });
    if (exit.ok || TOOL.isAbsent(child.exitCode, output)) return output;
    throw unavailable(output.findLast((line) => !KEY.test(line))?.replace(/\.$/, '') ?? `${TOOL.program} ${exit.how}`);
  } finally {
    await child.stop(0);
  }
}

export async function readKey(id: string): Promise<Buffer | undefined> {
  const key = (await run(TOOL.lookup(id))).find((line) => KEY.test(line));
  return key === undefined ? undefined : Buffer.from(key, 'hex');
}

export async function deleteKey(id: string): Promise<void> {
  await run(TOOL.clear(id));
}

/** Returns the new entry's id. */
export async function addKey(label: string, key: Buffer): Promise<string> {
  const id = randomUUID();
  await run(TOOL.store(id, label, key.toString('hex')));
  if ((await readKey(id))?.equals(key)) return id;
  throw unavailable('it did not keep what it was given');
}

/** `tryWriting` also finds a keychain that is locked, and may make the desktop ask to unlock it. */
export async function secretStorageStatus({ tryWriting = false } = {}): Promise<SecretStorageStatus> {
  try {
    if (tryWriting) await deleteKey(await addKey('Slipway: a test', Buffer.alloc(32)));
    else await readKey(randomUUID());
    return { keychain: true, detail: `Secrets are protected by ${TOOL.title}.` };
  } catch (error) {
    return { keychain: false, detail: messageOf(error) };
  }
}
