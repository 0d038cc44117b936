// The hosts of a running cluster, as an upgrade or a renewal works on them.
import { hostSource, hostTitle } from '../../../../shared/common/hosts.ts';
import { describeProgress, type Progress } from '../../components/install/job.ts';
import { type NodePayload, nodeProblem } from '../../components/node-payload.ts';
import type { InPlace, NodeHost } from '../platform.ts';
import { type PrepareOptions, prepareHost, stagedPath, switchVersion } from './host/prepare.ts';
import { script, sh } from './host/script.ts';
import { SshHost } from './host/ssh-host.ts';
import { hostPayload } from './payload.ts';
import { YIELD_FILE } from './questions.ts';

const RETURN_LIMIT_MS = 10_000;

/** keepalived lets go after a few failed checks. The kernel lists the host's own addresses in that file. */
const yieldScript = (virtualIp: string): string =>
  script(
    sh`mkdir -p "$(dirname ${YIELD_FILE})"; touch ${YIELD_FILE}`,
    sh`for _ in $(seq 50); do grep -qwF ${virtualIp} /proc/net/fib_trie || break; sleep 0.2; done`,
  );

const hostAt: InPlace['hostAt'] = ({ answers, owner, address, role }, context): NodeHost => {
  const { signal, waitingFor } = context;
  const { SSH_CONFIG, VIRTUAL_IP } = answers.variables;
  const named = answers.hosts?.find((one) => one.address === address) ?? { address };
  const log = (text: string): void => context.log({ time: Date.now(), source: hostSource(named), level: 'info', text });
  const ssh = new SshHost(address, { configFile: SSH_CONFIG, log });
  context.resources.defer(() => ssh.close());
  const virtualIp = (role === 'control-plane' && VIRTUAL_IP) || undefined;
  const payloads = new Map<string, NodePayload>();

  async function optionsFor(version: string): Promise<PrepareOptions> {
    const report = (progress: Progress): void =>
      waitingFor(`the programs of Kubernetes ${version}: ${describeProgress(progress)}`);
    const payload =
      payloads.get(version) ??
      (await hostPayload({ version, role, virtualIp: Boolean(virtualIp) }, { signal, report }));
    payloads.set(version, payload);
    return { owner, payload, virtualIp, signal };
  }

  return {
    title: hostTitle(named),
    fetch: async (version) => void (await optionsFor(version)),
    async stage(version) {
      const options = await optionsFor(version);
      await prepareHost(ssh, options);
      return stagedPath(options.payload, 'kubeadm');
    },
    switchTo: async (version) => switchVersion(ssh, await optionsFor(version)),
    run: (text, what, input) => ssh.acrossCuts(() => ssh.run(text, { signal, what, input }), signal),
    async runOnce(name, text, what) {
      const earlier = await ssh.acrossCuts(() => ssh.jobState(name, signal), signal);
      if (earlier === 'failed' || earlier === 'lost') await ssh.forgetJob(name, signal);
      await ssh.runToEnd(name, text, { signal, what });
    },
    async leaveEndpoint() {
      const stack = new AsyncDisposableStack();
      if (!virtualIp) return stack;
      const what = 'hand over the virtual IP';
      stack.defer(async () => {
        const back = (limit: AbortSignal): Promise<string> => ssh.run(sh`rm -f ${YIELD_FILE}`, { signal: limit, what });
        await ssh
          .acrossCuts(() => back(signal), signal)
          .catch(async (error: unknown) => {
            if (!signal.aborted) throw error;
            await back(AbortSignal.timeout(RETURN_LIMIT_MS)).catch(() => undefined);
          });
      });
      await using undone = stack;
      await ssh.acrossCuts(() => ssh.run(yieldScript(virtualIp), { signal, what }), signal);
      return undone.move();
    },
  };
};

export const inPlace: InPlace = { hostAt, versionProblem: (version) => nodeProblem({ version }) };
