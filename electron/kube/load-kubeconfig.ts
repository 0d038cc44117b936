import type { RequestOptions } from 'node:https';
import { SlipwayError } from '../../shared/errors.ts';
import { Kube } from './client.ts';

/** A client for the current context of a kubeconfig file. */
export async function connectWithKubeconfig(path: string): Promise<Kube> {
  // The package's entry point loads every generated API, which triples the time; we send raw JSON and need none.
  const { KubeConfig } = await import('@kubernetes/client-node/dist/config.js');
  const config = new KubeConfig();
  config.loadFromFile(path);
  const server = config.getCurrentCluster()?.server;
  if (!server) {
    throw new SlipwayError('kubeconfig-invalid', `${path} has no current context that names a cluster.`, {
      remedy: 'Set one with `kubectl config use-context`.',
    });
  }
  return new Kube({
    server,
    async requestOptions(): Promise<RequestOptions> {
      const options: RequestOptions = {};
      await config.applyToHTTPSOptions(options);
      return options;
    },
  });
}
