// Which of an application's ports to forward, and where that is in a pod.
import { InputError } from '../../../../shared/common/errors.ts';
import type { Service, ServicePort } from '../../../../shared/node/kube/objects.ts';
import { PLACEHOLDER_PORT } from '../../../../shared/node/juju/sidecar-pod.ts';
import type { Pod } from '../../../../shared/node/kube/core-types.ts';

const TLS_PORTS = [443, 8443];
const WEB_PORTS = [80, 8080, 8000, 3000, 5000, ...TLS_PORTS];

export function tcpPorts(service: Service | undefined): ServicePort[] {
  return (service?.spec.ports ?? [])
    .filter(({ name, protocol = 'TCP' }) => protocol === 'TCP' && name !== PLACEHOLDER_PORT.name)
    .sort((a, b) => a.port - b.port);
}

export function checkPort(port: number | undefined): void {
  if (port === undefined || (Number.isInteger(port) && port >= 1 && port <= 65_535)) return;
  throw new InputError('invalid-port', `There is no port ${port}.`, { remedy: 'Give a number from 1 to 65535.' });
}

export function likeliestPort(application: string, ports: readonly ServicePort[]): number {
  const named = ports.find(({ name = '' }) => /^(https?|web|ui)$/.test(name));
  const port = named?.port ?? WEB_PORTS.find((usual) => ports.some((one) => one.port === usual)) ?? ports[0]?.port;
  if (port !== undefined) return port;
  throw new InputError('no-open-port', `"${application}" has opened no TCP port.`, {
    remedy: 'If you know one that its workload listens on, name it with --port.',
  });
}

export function schemeOf(port: number, ports: readonly ServicePort[]): string {
  return TLS_PORTS.includes(port) || ports.some((one) => one.port === port && one.name === 'https') ? 'https' : 'http';
}

/** A port that the Service lacks is taken to be the pod's own. */
export function portInPod(port: number, ports: readonly ServicePort[], pod: Pod): number {
  const target = ports.find((one) => one.port === port)?.targetPort ?? port;
  if (typeof target === 'number') return target;
  const declared = pod.spec?.containers.flatMap((container) => container.ports ?? []);
  return declared?.find(({ name }) => name === target)?.containerPort ?? port;
}
