// Plays a cloud controller and a CSI driver in a guest. Kubernetes' own controller manager does all the rest.
import { componentFile } from '../../../electron/engine/components/index.ts';
import type { Kube } from '../../../shared/node/kube/client.ts';
import { type Kind, NODE, reference, SERVICE, STATEFUL_SET, VOLUME_CLAIM } from '../../../shared/node/kube/objects.ts';
import { PROVISIONED_BY, VOLUME } from '../../../shared/node/kube/volumes.ts';
import { pause, pollUntil } from '../../../shared/node/async/wait.ts';
import { Started } from '../command.ts';
import type { Guest } from './guest.ts';

const DRIVER = 'disks.example.test';
const ATTACHMENT = { apiVersion: 'storage.k8s.io/v1', kind: 'VolumeAttachment' };
const CONTROLLERS = [
  'statefulset-controller',
  'persistentvolume-binder-controller',
  'persistentvolume-attach-detach-controller',
  'persistentvolume-protection-controller',
  'persistentvolumeclaim-protection-controller',
];
const SIZE = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };

export const volumeNamed = (name: string, source: object, metadata: object = {}) => ({
  ...VOLUME,
  metadata: { name, ...metadata },
  spec: { accessModes: SIZE.accessModes, capacity: { storage: '1Gi' }, ...source },
});

export function volumeOnNode(name: string, node: string) {
  const term = { matchExpressions: [{ key: 'kubernetes.io/hostname', operator: 'In', values: [node] }] };
  return volumeNamed(name, { local: { path: '/data' }, nodeAffinity: { required: { nodeSelectorTerms: [term] } } });
}

export async function startCloudControllers(guest: Guest) {
  const kube: Kube = await guest.kube();
  const stopping = new AbortController();
  const all = async (kind: Kind) => (await kube.list<any>(kind)).items;
  const finalize = (object: any, finalizers: string[] | null) => kube.patch(object, { metadata: { finalizers } });
  const until = (isMet: () => Promise<unknown>) => pollUntil(isMet, AbortSignal.timeout(120_000), 200);
  const manager = new Started(
    [
      await componentFile('kubernetes', 'bin/kube-controller-manager'),
      `--kubeconfig=${guest.kubeconfig}`,
      `--controllers=${CONTROLLERS.join(',')}`,
      '--leader-elect=false',
      '--secure-port=0',
    ],
    {},
  );

  async function balance() {
    for (const service of await all(SERVICE)) {
      const { name, deletionTimestamp } = service.metadata;
      const hostname = `${name}.lb.example.test`;
      if (service.spec.type !== 'LoadBalancer') continue;
      if (deletionTimestamp && !cloud.stuck.has(hostname)) {
        cloud.loadBalancers.delete(hostname);
        await finalize(service, null);
      } else if (!service.status.loadBalancer.ingress) {
        await finalize(service, ['service.kubernetes.io/load-balancer-cleanup']);
        cloud.loadBalancers.add(hostname);
        await kube.patch(service, { status: { loadBalancer: { ingress: [{ hostname }] } } }, '/status');
      }
    }
  }

  function addDisk(name: string, id: string, spec: object, isStatic = false) {
    cloud.disks.set(name, id);
    const annotations = isStatic ? {} : { [PROVISIONED_BY]: DRIVER };
    return kube.create(volumeNamed(name, { csi: { driver: DRIVER, volumeHandle: id }, ...spec }, { annotations }));
  }

  async function drive() {
    for (const { metadata, spec } of await all(VOLUME_CLAIM)) {
      const { name, namespace, uid } = metadata;
      if (spec.volumeName || cloud.disks.has(`pvc-${uid}`)) continue;
      const { storageClassName } = spec;
      const claimRef = { name, namespace, uid };
      await addDisk(`pvc-${uid}`, `disk-${name}`, {
        claimRef,
        storageClassName,
        persistentVolumeReclaimPolicy: storageClassName === 'retained' ? 'Retain' : 'Delete',
      });
    }
    for (const attachment of await all(ATTACHMENT)) {
      const id = cloud.disks.get(attachment.spec.source.persistentVolumeName)!;
      if (attachment.metadata.deletionTimestamp && !cloud.stuck.has(id)) {
        cloud.attached.delete(id);
        await finalize(attachment, null);
      } else if (!attachment.status.attached) {
        await finalize(attachment, ['external-attacher/disks-example-test']);
        await kube.patch(attachment, { status: { attached: true } }, '/status');
        cloud.attached.add(id);
      }
    }
    for (const volume of await all(VOLUME)) {
      const { metadata, spec, status } = volume;
      const isSpent = status.phase === 'Released' && spec.persistentVolumeReclaimPolicy === 'Delete';
      if (!isSpent || !metadata.annotations?.[PROVISIONED_BY] || cloud.attached.has(spec.csi.volumeHandle)) continue;
      cloud.disks.delete(metadata.name);
      await kube.delete(volume);
    }
  }

  const cloud = {
    loadBalancers: new Set<string>(),
    /** Their ids, by the names of their volumes. */
    disks: new Map<string, string>(),
    attached: new Set<string>(),
    /** The load balancers that are not removed, and the disks that are not detached. */
    stuck: new Set<string>(),
    diskIds: () => [...cloud.disks.values()].sort(),
    addDisk,
    async expose(name: string) {
      await kube.create({
        ...reference(SERVICE, name, 'default'),
        spec: { type: 'LoadBalancer', ports: [{ port: 80 }] },
      });
      await until(async () => (await kube.find<any>(reference(SERVICE, name, 'default'))).status.loadBalancer.ingress);
    },
    /** A StatefulSet whose one pod has the disk `disk-data-NAME-0` attached. No kubelet confirms its end. */
    async runDatabase(name: string, storageClassName = 'plain') {
      const [node] = await all(NODE);
      const annotations = { 'volumes.kubernetes.io/controller-managed-attach-detach': 'true' };
      await kube.patch(node, { metadata: { annotations } });
      const container = { name, image: name, volumeMounts: [{ name: 'data', mountPath: '/data' }] };
      const pod = { nodeName: node.metadata.name, terminationGracePeriodSeconds: 1, containers: [container] };
      await kube.create({
        ...reference(STATEFUL_SET, name, 'default'),
        spec: {
          selector: { matchLabels: { name } },
          template: { metadata: { labels: { name } }, spec: pod },
          volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: { ...SIZE, storageClassName } }],
        },
      });
      await until(async () => cloud.attached.has(`disk-data-${name}-0`));
    },
    async [Symbol.asyncDispose]() {
      stopping.abort();
      await Promise.all([playing, manager.signal('SIGKILL')]);
    },
  };
  const playing = (async () => {
    while (!stopping.signal.aborted) {
      // The next pass makes up for a conflict.
      await Promise.allSettled([balance(), drive()]);
      await pause(200, stopping.signal).catch(() => {});
    }
  })();
  return cloud;
}
