// Cluster API renews a join token only while it runs, and never issues a second. A machine whose token ran out while
// the system was stopped can never join, and cloud-init does not try twice, so the Machine has to be made again.
import { messageOf } from '../../../../shared/common/errors.ts';
import { pause } from '../../../../shared/node/async/wait.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import { NODE_MACHINE, KUBEADM_CONFIG } from '../../../../shared/node/kube/cluster-api.ts';
import type { Node } from '../../../../shared/node/kube/core-types.ts';
import { type KubeObject, NODE, reference, SECRET } from '../../../../shared/node/kube/objects.ts';
import { JOIN_TOKEN_MINUTES } from '../../platforms/kubeadm/controllers.ts';
import type { StepContext } from '../../runs/run.ts';
import { connectToOwn } from '../inventory.ts';
import type { CapiObject } from '../view/view.ts';
import type { Managed } from './managed.ts';

const PASS_MS = 3000;
const PASS_LIMIT_MS = 30_000;

interface KubeadmConfig extends KubeObject {
  spec?: { joinConfiguration?: { discovery?: { bootstrapToken?: { token?: string } } } };
}

/** A machine may have joined while the system was stopped, and either side may still lack its provider ID. */
export function mayHaveJoined({ metadata, spec }: CapiObject, nodes: readonly Node[]): boolean {
  return nodes.some((node) => {
    const owner = node.metadata.annotations?.[NODE_MACHINE];
    if (owner !== undefined) return owner === metadata.name;
    return !node.spec?.providerID || !spec.providerID || node.spec.providerID === spec.providerID;
  });
}

/** Kubernetes deletes a token's Secret when it expires. */
async function hasLostToken(system: Kube, kube: Kube, machine: CapiObject, signal: AbortSignal): Promise<boolean> {
  const ref = machine.spec.bootstrap?.configRef;
  if (ref?.kind !== KUBEADM_CONFIG.kind) return false;
  const config = await system.find<KubeadmConfig>(
    reference(KUBEADM_CONFIG, ref.name, machine.metadata.namespace),
    signal,
  );
  const [id] = config?.spec?.joinConfiguration?.discovery?.bootstrapToken?.token?.split('.') ?? [];
  return Boolean(id) && !(await kube.find(reference(SECRET, `bootstrap-token-${id}`, 'kube-system'), signal));
}

/** Until the system stops, deletes each Machine that can no longer join. Its group then makes another. */
export function remakeExpiredMachines({ management, store }: Managed, { note, log }: StepContext): void {
  const inherited = new Set(management.view.machines.map(({ metadata }) => metadata.uid));
  // A template may name a token that never exists, and its machines must not be made again and again.
  const isOldEnough = ({ metadata }: CapiObject): boolean =>
    inherited.has(metadata.uid) ||
    Date.now() - Date.parse(metadata.creationTimestamp ?? '') > JOIN_TOKEN_MINUTES * 60_000;

  async function pass(signal: AbortSignal): Promise<void> {
    const { cluster, machines } = management.view;
    if (cluster?.spec.paused || !cluster?.status?.initialization?.controlPlaneInitialized) return;
    const waiting = machines.filter(
      (one) => !one.status?.nodeRef && !one.metadata.deletionTimestamp && isOldEnough(one),
    );
    if (waiting.length === 0) return;
    const kube = await connectToOwn(store);
    for (const machine of waiting) {
      if (!(await hasLostToken(management.client, kube, machine, signal))) continue;
      if (mayHaveJoined(machine, (await kube.list<Node>(NODE, undefined, signal)).items)) continue;
      const { name, uid, resourceVersion } = machine.metadata;
      await management.client.delete(machine, signal, { uid, resourceVersion });
      note(`The join token of ${name} expired before it had joined, so a new machine takes its place.`);
    }
  }

  const { stopped } = management;
  void (async (): Promise<void> => {
    while (!stopped.aborted) {
      await pass(AbortSignal.any([stopped, AbortSignal.timeout(PASS_LIMIT_MS)])).catch((error: unknown) => {
        const text = `The join tokens could not be checked: ${messageOf(error)}`;
        if (!stopped.aborted) log({ time: Date.now(), source: 'slipway', level: 'warn', text });
      });
      await pause(PASS_MS, stopped).catch(() => undefined);
    }
  })();
}
