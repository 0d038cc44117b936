// The application's Service carries every port that a unit has opened, beside any that the charm put there itself.
import { isDeepStrictEqual } from 'node:util';
import { hasStatus, retryOnConflict } from '../../shared/node/kube/client.ts';
import { reference, type Service, SERVICE, type ServicePort } from '../../shared/node/kube/objects.ts';
import { messageOf } from '../../shared/common/errors.ts';
import { PLACEHOLDER_PORT } from '../../shared/node/juju/sidecar-pod.ts';
import { parsePortRange } from '../hook-commands/ports.ts';
import type { Home } from '../store/home.ts';
import type { Share } from '../store/status-board.ts';
import type { Log } from '../uniter/host.ts';

/** A Service has no ranges, and each port costs every node a rule. */
export const MAX_SERVICE_PORTS = 500;
const OURS = /^juju-\d+-(tcp|udp)$/;

/** Narrow ranges come first, so that a wide one crowds none of them out. */
function portsIn(ranges: string[]): ServicePort[] {
  const parsed = ranges.map(parsePortRange).filter(({ protocol }) => protocol !== 'icmp');
  const ports = new Map<string, ServicePort>();
  for (const { protocol, from, to } of parsed.sort((a, b) => a.to - a.from - (b.to - b.from)))
    for (let port = from; port <= to && ports.size <= MAX_SERVICE_PORTS; port++) {
      const name = `juju-${port}-${protocol}`;
      ports.set(name, { name, port, protocol: protocol.toUpperCase() });
    }
  return [...ports.values()];
}

/** A port that stays keeps what the cluster gave it, such as a node port. */
export function servicePorts(present: ServicePort[], ranges: string[]): ServicePort[] {
  const others = present.filter(({ name = '' }) => !OURS.test(name) && name !== PLACEHOLDER_PORT.name);
  const ours = portsIn(ranges)
    .slice(0, MAX_SERVICE_PORTS)
    .filter(({ port, protocol }) => !others.some((other) => other.port === port && other.protocol === protocol));
  // Only a Service's sole port may go without a name.
  const named = others.map((one) => (ours.length > 0 ? { name: `port-${one.port}`, ...one } : one));
  const wanted = ours.length + others.length > 0 ? ours : [PLACEHOLDER_PORT];
  return [...named, ...wanted.map((one) => present.find(({ name }) => name === one.name) ?? one)];
}

async function setPorts({ kube, namespace, application }: Home, ranges: string[], signal: AbortSignal): Promise<void> {
  await retryOnConflict(async () => {
    const service = await kube.find<Service>(reference(SERVICE, application, namespace), signal);
    const ports = servicePorts(service?.spec.ports ?? [], ranges);
    if (!service || isDeepStrictEqual(ports, service.spec.ports)) return;
    const { resourceVersion } = service.metadata;
    await kube.patch(service, { metadata: { resourceVersion }, spec: { ports } }, '', signal);
  });
}

export function servicePortReconciler(home: Home, log: Log): Share['beforeApplication'] {
  let done: string | undefined;
  return async (units, signal) => {
    const ranges = [...new Set(units.flatMap(({ ports }) => ports))].sort((a, b) =>
      a.localeCompare(b, 'en', { numeric: true }),
    );
    if (ranges.join() === done) return;
    if (portsIn(ranges).length > MAX_SERVICE_PORTS)
      log('warn', `The Service gets only ${MAX_SERVICE_PORTS} of the opened ports, which is the limit.`);
    await setPorts(home, ranges, signal).catch((error: unknown) => {
      // A retry would not help, and would hold up every status.
      if (!hasStatus(error, 403, 404, 422)) throw error;
      log('error', `Cannot put the opened ports on the Service: ${messageOf(error)}`);
    });
    done = ranges.join();
  };
}
