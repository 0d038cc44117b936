// The folder that `clusterctl move --from-directory` reads. It reads every file there, so the folder holds nothing else.
import { readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, messageOf } from '../../../../../shared/common/errors.ts';
import { isCluster } from '../../../../../shared/node/kube/cluster-api.ts';
import type { KubeObject } from '../../../../../shared/node/kube/objects.ts';
import { makePrivateFolder } from '../../../../../shared/node/storage/files.ts';
import { unusableFile } from '../../../../../shared/node/storage/user-files.ts';
import { copyOf } from './copy.ts';
import type { ObjectGraph } from './graph.ts';

const MOVE_HIERARCHY = 'clusterctl.cluster.x-k8s.io/move-hierarchy';

function fileOf(directory: string, { kind, metadata }: KubeObject): string {
  return join(directory, `${kind}_${metadata.namespace ?? ''}_${metadata.name}.yaml`);
}

export async function requireEmpty(directory: string): Promise<void> {
  const remedy = 'Name a new or empty folder.';
  const names = await readdir(directory).catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT') return [];
    throw unusableFile(directory, codeOf(error) === 'ENOTDIR' ? 'it is not a folder' : messageOf(error), remedy);
  });
  if (names.length > 0) throw unusableFile(directory, 'it is not empty', remedy);
}

export async function writeDirectory(directory: string, graph: ObjectGraph, id: string): Promise<void> {
  await makePrivateFolder(directory);
  const uids = new Map(graph.objects.map(({ metadata }) => [metadata.uid, metadata.uid]));
  // The Cluster goes last, so that half a folder can never start a second manager.
  for (const object of graph.objects.toSorted((one, other) => Number(isCluster(one)) - Number(isCluster(other)))) {
    const { metadata, ...rest } = copyOf(object, id, uids);
    // clusterctl skips what no Cluster owns, such as credentials, unless it is labelled.
    const isLoose = graph.ownersOf(object).length === 0 && !isCluster(object);
    const labels = isLoose ? { ...metadata.labels, [MOVE_HIERARCHY]: '' } : metadata.labels;
    const text = JSON.stringify({ ...rest, metadata: { ...metadata, labels, uid: object.metadata.uid } });
    await writeFile(fileOf(directory, object), text, { mode: 0o600, flag: 'wx', flush: true });
  }
}

export async function removeFiles(directory: string, sent: readonly KubeObject[]): Promise<void> {
  for (const object of [...sent.filter(isCluster), ...sent]) await rm(fileOf(directory, object), { force: true });
}
