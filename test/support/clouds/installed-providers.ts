// An API server with no kubelet runs no pod, so this runs the real managers of the Deployments installed there.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CRD, PROVIDER, PROVIDER_LABEL } from '../../../electron/engine/clusters/operations/move/install/inventory.ts';
import { componentFile, type ManagerName } from '../../../electron/engine/components/index.ts';
import type { Kube } from '../../../shared/node/kube/client.ts';
import {
  DEPLOYMENT,
  MUTATING_WEBHOOKS,
  reference,
  SECRET,
  SERVICE,
  textIn,
} from '../../../shared/node/kube/objects.ts';
import { watchKind } from '../../../shared/node/kube/watch.ts';
import { freePort } from '../../../shared/node/process/ports.ts';
import { answersOk } from '../../../shared/node/process/probe.ts';
import { pollUntil } from '../../../shared/node/async/wait.ts';

const PROGRAMS: Record<string, ManagerName> = {
  'cluster-api': 'cluster-api',
  'bootstrap-kubeadm': 'kubeadm-bootstrap',
  'control-plane-kubeadm': 'kubeadm-control-plane',
  'infrastructure-vsphere': 'vsphere',
};

/** The Service leads to the process, so the API server still checks the installed certificate against its name. */
async function route(kube: Kube, labelSelector: string, port: number) {
  const all = async (kind: any) => (await kube.list<any>({ ...kind, labelSelector })).items;
  for (const service of await all(SERVICE))
    await kube.patch(service, { spec: { type: 'ExternalName', externalName: 'localhost' } });
  for (const kind of ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration']) {
    for (const configuration of await all({ ...MUTATING_WEBHOOKS, kind })) {
      for (const hook of configuration.webhooks) hook.clientConfig.service.port = port;
      await kube.replace(configuration);
    }
  }
  for (const crd of await all(CRD))
    if (crd.spec.conversion?.webhook)
      await kube.patch(crd, { spec: { conversion: { webhook: { clientConfig: { service: { port } } } } } });
}

export function runInstalledProviders(kube: Kube, kubeconfig: string, folder: string) {
  const stopping = new AbortController();
  const children: ChildProcess[] = [];
  const started = new Map<string, Promise<void>>();

  async function run(label: string) {
    const labelSelector = `${PROVIDER_LABEL}=${label}`;
    const [deployment] = (await kube.list<any>({ ...DEPLOYMENT, labelSelector })).items;
    const { containers, volumes } = deployment.spec.template.spec;
    const own = join(folder, label);
    mkdirSync(own, { recursive: true });
    for (const volume of volumes) {
      const secret = await kube.find<any>(reference(SECRET, volume.secret.secretName, deployment.metadata.namespace));
      for (const key of Object.keys(secret.data)) writeFileSync(join(own, key), textIn(secret, key)!);
    }
    const [port, health] = [await freePort(), await freePort()];
    await route(kube, labelSelector, port);
    const args = [
      ...containers[0].args,
      '--leader-elect=false',
      '--diagnostics-address=0',
      `--kubeconfig=${kubeconfig}`,
      `--health-addr=127.0.0.1:${health}`,
      `--webhook-port=${port}`,
      `--webhook-cert-dir=${own}`,
      ...(PROGRAMS[label] === 'vsphere' ? [`--credentials-file=${join(own, 'credentials.yaml')}`] : []),
    ];
    const program = await componentFile(PROGRAMS[label], `bin/${PROGRAMS[label]}`);
    const log = openSync(join(own, 'log'), 'w');
    stopping.signal.throwIfAborted();
    children.push(spawn(program, args, { env: {}, stdio: ['ignore', log, log] }));
    await pollUntil(() => answersOk(`http://127.0.0.1:${health}/readyz`), stopping.signal, 200);
    await kube.patch(deployment, { status: { conditions: [{ type: 'Available', status: 'True' }] } }, '/status');
  }

  const start = (label: string) => run(label).catch((error) => void (stopping.signal.aborted || console.error(error)));
  watchKind(
    kube,
    PROVIDER,
    (inventory) => {
      for (const { metadata } of inventory)
        if (!started.has(metadata.name)) started.set(metadata.name, start(metadata.name));
    },
    stopping.signal,
  );
  return {
    async [Symbol.asyncDispose]() {
      stopping.abort();
      await Promise.all(started.values());
      await Promise.all(children.filter((child) => child.kill('SIGKILL')).map((child) => once(child, 'exit')));
    },
  };
}
