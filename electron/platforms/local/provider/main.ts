// The local platform's Cluster API provider: a controller like any other in the system.
import { createServer } from 'node:http';
import { parseArgs } from 'node:util';
import { connectWithKubeconfig } from '../../../kube/load-kubeconfig.ts';
import { runProvider } from './provider.ts';

const { values } = parseArgs({
  allowNegative: true,
  options: {
    kubeconfig: { type: 'string', default: '' },
    'health-addr': { type: 'string', default: '' },
    machines: { type: 'string', default: '' },
    // A system that is started only to delete a cluster should not first bring it up.
    launch: { type: 'boolean', default: true },
  },
});

const kube = await connectWithKubeconfig(values.kubeconfig);
const synced = Promise.withResolvers<void>();
runProvider(
  { kube, machines: values.machines, mayLaunch: values.launch, signal: new AbortController().signal },
  synced.resolve,
);
await synced.promise;

const { hostname, port } = new URL(`http://${values['health-addr']}`);
createServer((_request, response) => response.end('ok')).listen(Number(port), hostname);
// Loaded now, while core is still filling its caches, and not when the first cluster is waiting.
if (values.launch) await import('../host/launch.ts');
