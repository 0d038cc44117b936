import { parseAllDocuments } from 'yaml';

/** The objects that the resource sets among `manifests` would deliver to the new cluster. */
export function deliveredBy(manifests: any[]) {
  const objects: any[] = manifests
    .filter(({ type }) => type === 'addons.cluster.x-k8s.io/resource-set')
    .flatMap(({ stringData }) => Object.values<string>(stringData))
    .flatMap((text) => parseAllDocuments(text, { version: '1.1' }).map((document) => document.toJS()));
  return Object.assign(objects, {
    named: (kind: string, name: string) => objects.find((one) => one.kind === kind && one.metadata.name === name),
  });
}
