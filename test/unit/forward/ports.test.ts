import { expect, test } from 'vitest';
import {
  checkPort,
  likeliestPort,
  portInPod,
  schemeOf,
  tcpPorts,
} from '../../../electron/engine/models/forward/ports.ts';
import { PLACEHOLDER_PORT } from '../../../shared/node/juju/sidecar-pod.ts';

const portsOf = (...ports: object[]) => tcpPorts({ spec: { ports } } as any);

test('the port that is likeliest to be a web page is chosen', () => {
  expect(likeliestPort('web', portsOf({ port: 22 }, { port: 8080 }, { port: 443 }))).toBe(8080);
  expect(likeliestPort('web', portsOf({ port: 80 }, { port: 9000, name: 'ui' }))).toBe(9000);
  expect(likeliestPort('db', portsOf({ port: 9187 }, { port: 80, protocol: 'UDP' }, { port: 5432 }))).toBe(5432);
  expect(() => likeliestPort('db', portsOf(PLACEHOLDER_PORT))).toThrow('"db" has opened no TCP port');
  expect([443, 9443, 80].map((port) => schemeOf(port, portsOf({ port: 9443, name: 'https' })))).toEqual([
    'https',
    'https',
    'http',
  ]);
  for (const port of [0, 65_536, 1.5]) expect(() => checkPort(port)).toThrow('There is no port');
});

test("a Service's port leads to its target in the pod", () => {
  const ports = portsOf({ port: 80, targetPort: 8080 }, { port: 81, targetPort: 'admin' });
  const pod: any = { spec: { containers: [{}, { ports: [{ name: 'admin', containerPort: 9000 }] }] } };
  expect([80, 81, 82].map((port) => portInPod(port, ports, pod))).toEqual([8080, 9000, 82]);
});
