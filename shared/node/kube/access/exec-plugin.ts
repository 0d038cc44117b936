// Runs a kubeconfig's credential plugin, such as `aws eks get-token`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { userInfo } from 'node:os';
import { delimiter, resolve } from 'node:path';
import * as z from 'zod/mini';
import { messageOf, SlipwayError } from '../../../common/errors.ts';
import { parseJson } from '../../../common/json.ts';
import { releaseOutputAfterExit, TAIL_LINES } from '../../process/child.ts';
import { eachLine } from '../../process/lines.ts';
import { findProgram, isExecutable } from '../../process/programs.ts';
import { runTool } from '../../process/tools.ts';
import type { Located } from './read.ts';
import type { ExecEntry } from './schema.ts';

/** Time enough to sign in with a browser. */
const LIMIT_MS = 5 * 60_000;
/** A credential is a few kilobytes. */
const MAX_OUTPUT = 1024 * 1024;

const ExecCredential = z.object({
  kind: z.literal('ExecCredential'),
  status: z.object({
    token: z.nullish(z.string()),
    clientCertificateData: z.nullish(z.string()),
    clientKeyData: z.nullish(z.string()),
    expirationTimestamp: z.nullish(z.string()),
  }),
});
export type PluginCredential = z.infer<typeof ExecCredential>['status'];

function failure({ command }: ExecEntry, why: string, remedy: string, logTail?: string[]): SlipwayError {
  return new SlipwayError('credential-plugin-failed', `The kubeconfig's credential plugin "${command}" ${why}.`, {
    remedy,
    logTail,
  });
}

async function locate(plugin: Located<ExecEntry>): Promise<{ program: string; path: string }> {
  const { command, folder, installHint } = plugin;
  const find = (path: string): string | undefined =>
    command.includes('/') ? [resolve(folder, command)].find(isExecutable) : findProgram(command, path);
  let path = process.env.PATH ?? '';
  // Outside a terminal, a plugin that is found may still miss the programs that it calls.
  if (!process.env.TERM || !find(path)) path = [path, await shellPath()].filter(Boolean).join(delimiter);
  const program = find(path);
  if (program) return { program, path };
  throw failure(plugin, 'was not found', installHint?.trim() || 'Install it, or give its full path in the kubeconfig.');
}

function credentialIn(output: string): PluginCredential | undefined {
  const status = ExecCredential.safeParse(parseJson(output)).data?.status;
  return status?.token || (status?.clientCertificateData && status.clientKeyData) ? status : undefined;
}

/** `cluster` is what the plugin is told of the cluster, if it asks. It gets the user's whole environment, as from kubectl. */
export async function runPlugin(plugin: Located<ExecEntry>, cluster: object): Promise<PluginCredential> {
  const { apiVersion, interactiveMode, provideClusterInfo } = plugin;
  const interactive = interactiveMode !== 'Never' && process.stdin.isTTY;
  if (interactiveMode === 'Always' && !interactive)
    throw failure(plugin, 'needs a terminal', 'Run the command in a terminal.');
  const { program, path } = await locate(plugin);
  const spec = { interactive: Boolean(interactive), ...(provideClusterInfo && { cluster }) };
  const env = {
    ...process.env,
    PATH: path,
    ...Object.fromEntries((plugin.env ?? []).map(({ name, value }) => [name, value ?? ''])),
    KUBERNETES_EXEC_INFO: JSON.stringify({ apiVersion, kind: 'ExecCredential', spec }),
  };
  // Not a Child: that has no terminal to ask on, and would take a browser that the plugin opened down with it.
  const child = spawn(program, plugin.args ?? [], {
    env,
    stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'pipe'],
    timeout: LIMIT_MS,
    killSignal: 'SIGKILL',
  });
  const stop = (): void => void child.kill();
  process.once('exit', stop);
  releaseOutputAfterExit(child);
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    if (output.length > MAX_OUTPUT) child.kill('SIGKILL');
    else output += text;
  });
  const tail: string[] = [];
  eachLine(child.stderr, (line) => tail.push(line) > TAIL_LINES && tail.shift());
  if (process.stderr.isTTY) child.stderr.pipe(process.stderr);

  const remedy = 'Sign in again, and check that kubectl works with this context.';
  const [code] = await (once(child, 'close') as Promise<[number | null]>)
    .catch((error: unknown) => Promise.reject(failure(plugin, `could not be started (${messageOf(error)})`, remedy)))
    .finally(() => process.off('exit', stop));
  if (output.length > MAX_OUTPUT) throw failure(plugin, 'printed far more than a credential', remedy, tail);
  if (code !== 0) throw failure(plugin, code === null ? 'did not finish' : `exited with code ${code}`, remedy, tail);
  const credential = credentialIn(output);
  if (!credential) throw failure(plugin, 'printed no ExecCredential with a token or a certificate', remedy, tail);
  return credential;
}

const SHELL_LIMIT_MS = 10_000;
let cachedShellPath: Promise<string> | undefined;

async function askShell(): Promise<string> {
  const shell = process.env.SHELL || userInfo().shell || '/bin/sh';
  const options = { env: process.env, signal: AbortSignal.timeout(SHELL_LIMIT_MS), remedy: '' };
  // Interactive too, since that is where installers put their lines. `env` reads the same in every shell.
  const lines = await runTool(shell, ['-i', '-l', '-c', 'echo; /usr/bin/env'], options);
  return lines.findLast((line) => line.startsWith('PATH='))?.slice('PATH='.length) ?? '';
}

/** The PATH that the user has in a terminal, which a desktop does not pass on. Empty if their shell does not tell. */
function shellPath(): Promise<string> {
  return (cachedShellPath ??= askShell().catch(() => ''));
}
