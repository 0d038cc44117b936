// What cert-manager does for a provider's webhooks, done once, for a cluster that has no cert-manager.
import {
  base64,
  type DataObject,
  groupOf,
  type KubeObject,
  type Manifest,
  SECRET,
  secretData,
  textIn,
} from '../../../../../../shared/node/kube/objects.ts';
import { createCa, issue } from '../../../../system/certificates.ts';
import type { MoveClient } from '../client.ts';

export const INJECT_CA = 'cert-manager.io/inject-ca-from';

interface Certificate extends Manifest {
  spec: { dnsNames: string[]; secretName: string };
}

interface Caller {
  clientConfig?: { caBundle?: string };
}

interface Injectable extends Manifest {
  webhooks?: Caller[];
  spec?: { conversion?: { webhook?: Caller } };
}

const isCertManagers = (object: KubeObject): boolean => groupOf(object) === 'cert-manager.io';
const isCertificate = (object: Manifest): object is Certificate =>
  isCertManagers(object) && object.kind === 'Certificate';

/** Each Certificate becomes its Secret, and its CA is injected where it is asked for. The CA's key is not kept. */
export async function withOwnCertificates(objects: readonly Manifest[], target: MoveClient): Promise<Manifest[]> {
  const secrets = new Map<string, DataObject & Manifest>();
  for (const certificate of objects.filter(isCertificate)) {
    const { name, namespace, labels } = certificate.metadata;
    const metadata = { name: certificate.spec.secretName, namespace, labels };
    // Pods of an interrupted installation already serve this one.
    const data = (await target.find<DataObject>({ ...SECRET, metadata }))?.data ?? (await newPair(certificate));
    secrets.set(`${namespace}/${name}`, { ...SECRET, metadata, type: 'kubernetes.io/tls', data });
  }
  const rest = objects.filter((object) => !isCertManagers(object));
  const caFor = ({ metadata }: Manifest): string | undefined =>
    textIn(secrets.get(metadata.annotations?.[INJECT_CA] ?? ''), 'ca.crt');
  return [...secrets.values(), ...rest.map((object) => trusting(object, caFor(object)))];
}

/** With no CA, this drops the placeholder that some files have, which the API server refuses. */
export function trusting(object: Manifest, ca: string | undefined): Manifest {
  if (object.metadata.annotations?.[INJECT_CA] === undefined) return object;
  const copy: Injectable = structuredClone(object);
  for (const caller of copy.webhooks ?? [copy.spec?.conversion?.webhook])
    if (caller?.clientConfig) caller.clientConfig.caBundle = ca && base64(ca);
  if (ca) delete copy.metadata.annotations?.[INJECT_CA];
  return copy;
}

async function newPair({ spec }: Certificate): Promise<Record<string, string>> {
  const ca = await createCa('slipway-webhooks');
  const { cert, key } = await issue(ca, { name: 'webhook', hosts: spec.dnsNames });
  return secretData({ 'ca.crt': ca.cert, 'tls.crt': cert, 'tls.key': key });
}
