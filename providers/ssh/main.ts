// The ssh platform's Cluster API provider: a controller like any other in the system.
import { parseArgs } from 'node:util';
import { connectWithKubeconfig } from '../../shared/node/kube/load-kubeconfig.ts';
import { serveHealth } from '../contract.ts';
import { runProvider } from './provider.ts';

const { values } = parseArgs({
  allowNegative: true,
  options: {
    kubeconfig: { type: 'string', default: '' },
    'health-addr': { type: 'string', default: '' },
    'state-folder': { type: 'string', default: '' },
    'ssh-config': { type: 'string' },
    // A system that is started only to delete a cluster should not first finish building it.
    provision: { type: 'boolean', default: true },
  },
});

const kube = await connectWithKubeconfig(values.kubeconfig);
await serveHealth(values['health-addr']);
runProvider({
  kube,
  configFile: values['ssh-config'],
  stateFolder: values['state-folder'],
  mayProvision: values.provision,
  signal: new AbortController().signal,
});
