// Everything that an application's operator does in, or for, its workload's pods.
import { agentDir, OPERATOR_PORT, POD_INIT_CONTAINER, TOOLS_DIR, unitTag } from '../../shared/common/models/names.ts';
import type { Container } from '../../shared/node/kube/pods/exec.ts';
import type { Stdio } from '../../shared/node/process/stdio.ts';
import { unlessAborted } from '../../shared/node/async/wait.ts';
import { currentRun, watchContainerStarts, workloadContainer } from './container-starts.ts';
import type { UnitPod, Workload } from './container-starts.ts';
import type { TlsIdentity } from './conversation.ts';
import { HookListeners } from './hook-listeners.ts';
import type { HookHandler } from './hook-protocol.ts';
import { moveFile, NO_SUCH_FILE, type RawResult, runInWorkload } from './in-workload.ts';
import { Initialisations } from './initialisations.ts';
import { addressOf, type Initialiser } from './initialise-unit.ts';
import { serveRunRequests, type RunCommands } from './run-listener.ts';
import { isTokenOf } from './unit-tokens.ts';

export type { RunCommands, RunRequest } from './run-listener.ts';

export interface RemoteOptions extends Workload, Initialiser {
  identity: TlsIdentity;
  podIp: string;
  hookCommands: HookHandler;
  runCommands: RunCommands;
  /** The address to listen on. In a pod it is left out, which means all of them. */
  host?: string;
}

export interface WorkloadCommand {
  command: readonly string[];
  /** Added to the container's environment. Hook commands work for the context in JUJU_CONTEXT_ID. */
  env: Record<string, string>;
  stdio: Stdio;
}

/** Each method works in the unit's charm folder in its workload container, and fails at once if that is not running. */
export interface RemoteUnits {
  run: (unit: string, command: WorkloadCommand, signal: AbortSignal) => Promise<number>;
  readFile: (unit: string, path: string, signal: AbortSignal) => Promise<Buffer | undefined>;
  writeFile: (unit: string, path: string, contents: Uint8Array, signal: AbortSignal) => Promise<void>;
  /** For a unit that has been removed. */
  forget: (unit: string) => void;
}

/** Resolves once it knows the pods and listens. It works until `signal` aborts. */
export async function startRemote(options: RemoteOptions, signal: AbortSignal): Promise<RemoteUnits> {
  const { kube, namespace, identity, host } = options;
  for (const field of ['serviceIp', 'podIp', 'caCert'] as const) {
    if (!options[field]) throw new Error(`an empty ${field} is not valid`);
  }
  let pods: UnitPod[] = [];
  const listed = Promise.withResolvers<void>();
  const initialisations = new Initialisations(options, signal);
  const hookListeners = new HookListeners({ identity, host }, options.hookCommands, signal);
  watchContainerStarts(
    options,
    {
      onPods(current) {
        pods = current;
        initialisations.keepOnly(current);
        listed.resolve();
      },
      onStart(start) {
        if (start.container === POD_INIT_CONTAINER) initialisations.request(start);
        else options.log('debug', `The workload of ${start.unit} runs in pod ${start.pod.metadata.name}.`);
      },
    },
    signal,
  );
  await unlessAborted(listed.promise, signal);

  const podsOf = (unit: string): UnitPod['pod'][] => pods.filter((each) => each.unit === unit).map(({ pod }) => pod);
  const isToken = (unit: string, token: string): boolean => podsOf(unit).some((pod) => isTokenOf(pod, token));
  await serveRunRequests({ tlsPort: OPERATOR_PORT, identity, host }, isToken, options.runCommands, signal);

  function containerOf(unit: string): Container {
    const pod = podsOf(unit).find((each) => currentRun(each, workloadContainer(each)));
    if (!pod) throw new Error(`${unit} has no running workload container`);
    return { namespace, pod: pod.metadata.name, container: workloadContainer(pod) };
  }

  return {
    async run(unit, { command, env, stdio }, signal) {
      using admission = await hookListeners.admit(unit, env.JUJU_CONTEXT_ID ?? '');
      const connection = {
        JUJU_UNIT_NAME: unit,
        JUJU_AGENT_SOCKET_NETWORK: 'tcp',
        JUJU_AGENT_SOCKET_ADDRESS: addressOf(options.podIp, admission.port),
        JUJU_AGENT_TOKEN: admission.token,
        JUJU_AGENT_CA_CERT: `${agentDir(unitTag(unit))}/ca.crt`,
      };
      const places = { dir: charmDirOf(unit), tools: `${TOOLS_DIR}/${unitTag(unit)}` };
      const request = { ...places, run: command, env: { ...env, ...connection } };
      return await runInWorkload(kube, containerOf(unit), request, stdio, signal);
    },
    async readFile(unit, path, signal) {
      const result = await moveFile(kube, containerOf(unit), { dir: charmDirOf(unit), read: path }, signal);
      return result.code === NO_SUCH_FILE ? undefined : outputOf(result, `read ${path} of ${unit}`);
    },
    async writeFile(unit, path, contents, signal) {
      const request = { dir: charmDirOf(unit), write: path, contents: Buffer.from(contents).toString('base64') };
      outputOf(await moveFile(kube, containerOf(unit), request, signal), `write ${path} of ${unit}`);
    },
    forget: (unit) => hookListeners.close(unit),
  };
}

function charmDirOf(unit: string): string {
  return `${agentDir(unitTag(unit))}/charm`;
}

function outputOf({ code, stdout, stderr }: RawResult, purpose: string): Buffer {
  if (code === 0) return stdout;
  throw new Error(`cannot ${purpose}: ${stderr.toString().trim() || `exit status ${code}`}`);
}
