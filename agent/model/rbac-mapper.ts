import type { Kube } from '../../shared/node/kube/client.ts';
import { type KubeObject, SERVICE_ACCOUNT } from '../../shared/node/kube/objects.ts';
import { watchKind } from '../../shared/node/kube/watch.ts';
import { unlessAborted } from '../../shared/node/async/wait.ts';
import { inAnyScheme } from '../../shared/node/juju/labels.ts';

export type ApplicationOf = (accountUid: string) => string | undefined;

function applicationsByUid(accounts: readonly KubeObject[]): Map<string, string> {
  return new Map(
    accounts.flatMap(({ metadata: { uid, labels = {} } }) => {
      const application = inAnyScheme(labels, 'workload');
      return uid && application ? [[uid, application]] : [];
    }),
  );
}

/** Follows which application each service account belongs to. Resolves once it knows them all. */
export async function startRbacMapper(
  kube: Kube,
  namespace: string,
  onProblem: (message: string) => void,
  signal: AbortSignal,
): Promise<ApplicationOf> {
  const listed = Promise.withResolvers<void>();
  let applications = new Map<string, string>();
  const update = (accounts: KubeObject[]): void => {
    applications = applicationsByUid(accounts);
    listed.resolve();
  };
  watchKind(kube, { ...SERVICE_ACCOUNT, namespace, onProblem }, update, signal);
  await unlessAborted(listed.promise, signal);
  return (uid) => applications.get(uid);
}
