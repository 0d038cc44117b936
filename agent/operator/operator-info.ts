import { X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createSecureContext } from 'node:tls';
import * as z from 'zod/mini';
import { messageOf, SlipwayError } from '../../shared/common/errors.ts';
import { YamlFile } from '../../shared/node/yaml/read.ts';
import type { TlsIdentity } from '../remote/hook-protocol.ts';

const OperatorInfo = z.object({ 'ca-cert': z.string(), cert: z.string(), 'private-key': z.string() });
type OperatorInfo = z.infer<typeof OperatorInfo>;

function unusable(why: string): SlipwayError {
  return new SlipwayError('operator-info-invalid', `Cannot use operator.yaml: ${why}.`, {
    remedy: 'Restore the Secret that it is mounted from.',
  });
}

export async function loadOperatorInfo(path: string): Promise<OperatorInfo> {
  const text = await readFile(path, 'utf8').catch((error: unknown) => Promise.reject(unusable(messageOf(error))));
  const file = new YamlFile(text, { scalars: 'typed' }, () => unusable('it is not YAML'));
  const { data, error } = OperatorInfo.safeParse(file.data());
  if (error) throw unusable(`"${error.issues[0]?.path.join('.') || 'cert'}" is missing`);
  return data;
}

/** The chain is the operator's certificate and then the CA's. */
export function identityOf(info: OperatorInfo): TlsIdentity {
  let ca: string;
  try {
    ca = new X509Certificate(info['ca-cert']).toString();
  } catch {
    throw unusable('"ca-cert" is not a PEM certificate');
  }
  const identity = { cert: `${info.cert.trimEnd()}\n${ca}`, key: info['private-key'] };
  try {
    if (!identity.key) throw new Error('the key is empty');
    createSecureContext(identity);
  } catch (error) {
    throw unusable(`"cert" and "private-key" are not a pair (${messageOf(error)})`);
  }
  return identity;
}
