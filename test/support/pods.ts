import { IMAGES } from '../../electron/engine/components/index.ts';
import type { Kubectl } from './home.ts';

export function toolboxPod(name: string, script: string, container: object = {}, spec: object = {}) {
  const containers = [
    { name, image: IMAGES.toolbox, imagePullPolicy: 'IfNotPresent', command: ['sh', '-c', script], ...container },
  ];
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, labels: { app: name } },
    spec: { containers, terminationGracePeriodSeconds: 1, ...spec },
  };
}

export async function runPod(kubectl: Kubectl, pod: ReturnType<typeof toolboxPod>, ...others: object[]) {
  await kubectl.apply(pod, ...others);
  await kubectl('wait', '--for=condition=Ready', `pod/${pod.metadata.name}`, '--timeout=120s');
}

/** A web server behind the Service `web`, which serves a volume that it shares with nobody. */
export function runWebServer(kubectl: Kubectl) {
  // A user other than root, so that the volume holds files of a subordinate id.
  const securityContext = { runAsUser: 1234 };
  const script = `trap 'echo cleanly >/data/ended; exit' TERM; mkdir -p -m 700 /data/private; : >/data/private/file
    [ -e /data/index.html ] || echo hello >/data/index.html; echo serving; httpd -f -p 8080 -h /data & wait`;
  const pod = toolboxPod(
    'web',
    script,
    { volumeMounts: [{ name: 'data', mountPath: '/data' }], securityContext },
    { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] },
  );
  const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '10Mi' } } };
  return runPod(
    kubectl,
    pod,
    { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: 'data' }, spec: claim },
    {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name: 'web' },
      spec: { selector: { app: 'web' }, ports: [{ port: 80, targetPort: 8080 }] },
    },
  );
}

/** What `url` answers to the pod, or nothing. */
export async function fetchFrom(kubectl: Kubectl, pod: string, url: string) {
  return (await kubectl.attempt('exec', pod, '--', 'timeout', '5', 'wget', '-qO-', url)).stdout.trim();
}
