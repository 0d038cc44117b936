import type { KubeContext } from '../../common/clusters.ts';
import { suggestion } from '../../common/suggestion.ts';
import { addressOf, connectionTo, serverUrl } from './access/connect.ts';
import { invalidKubeconfig, readKubeconfigs } from './access/read.ts';
import { Kube } from './client.ts';

/** A client for a context, with kubectl's defaults for what is left out. */
export async function connectWithKubeconfig(file?: string, contextName?: string): Promise<Kube> {
  const { files, currentContext, contexts, clusters, users } = await readKubeconfigs(file);
  if (files.length === 0)
    throw invalidKubeconfig(
      'There is no kubeconfig.',
      'Name a cluster with --cluster or --kubeconfig, or set KUBECONFIG.',
    );
  const where = files.join(', ');
  const names = [...contexts.keys()];
  const choose = names.length > 0 ? `Choose one with --context: ${names.join(', ')}.` : undefined;
  const name = contextName || currentContext;
  if (!name) throw invalidKubeconfig(`There is no current context in ${where}.`, choose);
  const context = contexts.get(name);
  if (!context) throw invalidKubeconfig(`There is no context "${name}" in ${where}.${suggestion(name, names)}`, choose);
  const cluster = clusters.get(context.cluster ?? '');
  if (!cluster)
    throw invalidKubeconfig(
      `The context "${name}" names the cluster "${context.cluster ?? ''}", which is not in ${where}.`,
    );
  const url = serverUrl(cluster);
  if (!url) throw invalidKubeconfig(`The cluster "${context.cluster}" in ${where} has no valid server address.`);
  const user = users.get(context.user ?? '');
  if (!user && context.user && url.protocol === 'https:')
    throw invalidKubeconfig(`The context "${name}" names the user "${context.user}", who is not in ${where}.`);
  return new Kube(await connectionTo(url, cluster, user ?? { folder: cluster.folder }));
}

/** Reads files only: it reaches no server and runs no plugin. */
export async function listContexts(file?: string): Promise<KubeContext[]> {
  const { currentContext, contexts, clusters } = await readKubeconfigs(file);
  return [...contexts].map(([name, context]) => {
    const url = serverUrl(clusters.get(context.cluster ?? '') ?? {});
    return { name, server: url ? addressOf(url) : '', current: name === currentContext };
  });
}
