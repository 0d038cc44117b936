// A model's CA and passwords, which live in Secrets in its namespace.
import { randomBytes } from 'node:crypto';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { MODEL_KEY_FILES } from '../../../../shared/node/juju/agent-conf.ts';
import { MODEL_OPERATOR, modelOperatorHost } from '../../../../shared/common/models/names.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import { type DataObject, reference, SECRET, textIn } from '../../../../shared/node/kube/objects.ts';
import type { KeyPair } from '../../system/certificates.ts';

/** Separate from the model operator's own Secret, since no pod needs the CA's key. */
export const CA_SECRET = `${MODEL_OPERATOR}-ca`;

export interface ModelKeys {
  ca: KeyPair;
  server: KeyPair;
  password: string;
}

function pairIn(secret: DataObject | undefined): KeyPair | undefined {
  const [cert, key] = [textIn(secret, MODEL_KEY_FILES.cert), textIn(secret, MODEL_KEY_FILES.key)];
  return cert && key ? { cert, key } : undefined;
}

export async function findModelKeys(kube: Kube, model: string, signal?: AbortSignal): Promise<Partial<ModelKeys>> {
  const [ca, own] = await Promise.all(
    [CA_SECRET, MODEL_OPERATOR].map((name) => kube.find<DataObject>(reference(SECRET, name, model), signal)),
  );
  return { ca: pairIn(ca), server: pairIn(own), password: textIn(own, MODEL_KEY_FILES.password) };
}

export async function readModelKeys(kube: Kube, model: string, signal?: AbortSignal): Promise<ModelKeys> {
  const { ca, server, password } = await findModelKeys(kube, model, signal);
  if (ca && server && password) return { ca, server, password };
  throw new SlipwayError(
    'model-damaged',
    `The Secret "${ca ? MODEL_OPERATOR : CA_SECRET}" of the model "${model}" is missing or incomplete.`,
    {
      remedy: `Restore it from a backup, or make new keys with \`slipway model add ${model}\` and deploy the applications again.`,
    },
  );
}

/** Keeps the keys that exist, and makes the rest. */
export async function completeModelKeys(model: string, found: Partial<ModelKeys>): Promise<ModelKeys> {
  const { createCa, issue } = await import('../../system/certificates.ts');
  const ca = found.ca ?? (await createCa('Slipway model'));
  const server =
    (found.ca && found.server) ?? (await issue(ca, { name: MODEL_OPERATOR, hosts: [modelOperatorHost(model)] }));
  return { ca, server, password: found.password ?? randomBytes(32).toString('base64url') };
}
