// Running the workstation's own manager programs as pods of a cluster of ours that takes images directly, which needs no registry.
import { readFile } from 'node:fs/promises';
import { getCACertificates } from 'node:tls';
import type { Manifest } from '../../../../../../shared/node/kube/objects.ts';
import { componentFile } from '../../../../components/index.ts';
import { assembleImage, layerOf, withFolders } from '../../../../components/install/oci-archive.ts';
import { IMAGES } from '../../../../components/pins.ts';
import { nodeImagesOf } from '../../../capabilities.ts';
import { loadImages, takeTurn } from '../../../load-images.ts';
import { ClusterStore } from '../../../store.ts';
import type { MoveContext } from '../client.ts';
import { isDeployment, managerOf, type ManagerProgram } from './providers.ts';

const USER = 65532;
const WEBHOOK_PORT = 9443;
const FORWARDED_PORT = 19443;

interface Service extends Manifest {
  spec: { ports?: { targetPort?: string | number }[] };
}

const imageOf = ({ name, version }: ManagerProgram): string => `localhost/slipway/${name}-controller:${version}`;

export async function loadManagerImage(cluster: string, part: ManagerProgram, context: MoveContext): Promise<void> {
  const trust = [...new Set([...getCACertificates('default'), ...getCACertificates('system')])].join('\n');
  const base = withFolders([
    { type: 'folder', path: 'tmp', mode: 0o1777 },
    { type: 'file', path: 'etc/ssl/certs/ca-certificates.crt', contents: trust },
  ]);
  const program = await readFile(await part.program(context.signal));
  const layers = [layerOf(base), layerOf([{ type: 'file', path: 'manager', mode: 0o755, contents: program }])];
  const image = assembleImage(imageOf(part), layers, { Entrypoint: ['/manager'], User: `${USER}:${USER}` });
  await loadImages(cluster, [image], context);
}

/** A local cluster's node boots with it. */
export async function loadForwarderImage(cluster: string, context: MoveContext): Promise<void> {
  const store = new ClusterStore(cluster);
  const nodes = await nodeImagesOf(store, await store.record());
  const archive = await componentFile('images', 'toolbox.tar', context.signal);
  await using _turn = await takeTurn(cluster, context);
  await nodes.load(archive, context);
}

/** Our managers serve webhooks on loopback alone, where a Service cannot reach, so a second container passes them on. */
export function withOwnImage(part: ManagerProgram): Manifest[] {
  return part.objects.map((original) => {
    if (original.kind === 'Service') return toForwarder(structuredClone(original) as Service);
    if (!isDeployment(original)) return original;
    const deployment = structuredClone(original);
    const manager = managerOf(deployment);
    if (!manager) return original;
    Object.assign(manager, { image: imageOf(part), imagePullPolicy: 'Never', command: ['/manager'] });
    deployment.spec.template.spec.containers.push({
      name: 'webhook-forwarder',
      image: IMAGES.toolbox,
      imagePullPolicy: 'Never',
      command: ['nc', '-ll', '-p', String(FORWARDED_PORT), '-e', 'nc', '127.0.0.1', String(WEBHOOK_PORT)],
      ports: [{ containerPort: FORWARDED_PORT }],
      securityContext: { runAsUser: USER, allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
    });
    return deployment;
  });
}

function toForwarder(service: Service): Service {
  for (const port of service.spec.ports ?? [])
    if (port.targetPort === 'webhook-server' || port.targetPort === WEBHOOK_PORT) port.targetPort = FORWARDED_PORT;
  return service;
}
