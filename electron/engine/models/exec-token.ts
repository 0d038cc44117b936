import { InputError, SlipwayError } from '../../../shared/common/errors.ts';
import { MODEL_EXEC } from '../../../shared/common/models/names.ts';
import { reference, SECRET } from '../../../shared/node/kube/objects.ts';
import { type Model, refuseJujuModel } from './open-model.ts';

/** Kubernetes issues no token with a shorter lifetime. */
const SHORTEST_MS = 10 * 60_000;
const LONGEST_MS = 24 * 3_600_000;

interface TokenRequest {
  status: { token: string; expirationTimestamp: string };
}

/** A token of `model-exec`, which may list the model's pods and run commands in them. */
export async function issueExecToken(
  model: Model,
  lifetimeMs = SHORTEST_MS,
  signal?: AbortSignal,
): Promise<{ token: string; expiresAt: number }> {
  refuseJujuModel(model);
  if (lifetimeMs < SHORTEST_MS || lifetimeMs > LONGEST_MS)
    throw new InputError('usage', 'A token lasts from 10m to 24h.', { remedy: 'Give a duration in that range.' });
  const { kube, name } = model;
  const anchor = await kube.find(reference(SECRET, MODEL_EXEC, name), signal);
  if (!anchor) {
    throw new SlipwayError('model-damaged', `The Secret "${MODEL_EXEC}" is missing, so all its tokens are revoked.`, {
      remedy: `\`slipway model add ${name}\` makes a new one.`,
    });
  }
  const spec = {
    expirationSeconds: Math.round(lifetimeMs / 1000),
    boundObjectRef: { ...SECRET, name: MODEL_EXEC, uid: anchor.metadata.uid },
  };
  const { status } = await kube.request<TokenRequest>(
    `/api/v1/namespaces/${name}/serviceaccounts/${MODEL_EXEC}/token`,
    {
      method: 'POST',
      body: { apiVersion: 'authentication.k8s.io/v1', kind: 'TokenRequest', spec },
      signal,
    },
  );
  return { token: status.token, expiresAt: Date.parse(status.expirationTimestamp) };
}
