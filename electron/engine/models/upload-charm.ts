// Puts charm archives and file resources on the model operator's volume, through the API server's proxy.
import { open } from 'node:fs/promises';
import { codeOf, messageOf, SlipwayError } from '../../../shared/common/errors.ts';
import { agentPassword, LOGIN_HEADER } from '../../../shared/node/juju/agent-conf.ts';
import { MODEL_OPERATOR, MODEL_OPERATOR_PORT, modelTag } from '../../../shared/common/models/names.ts';
import type { ApplicationRecord } from '../../../shared/common/models/records.ts';
import { hasStatus } from '../../../shared/node/kube/client.ts';
import { pause } from '../../../shared/node/async/wait.ts';
import { listApplications } from './applications/application.ts';
import { readModelKeys } from './model-operator/keys.ts';
import type { Model } from './open-model.ts';
import { type Right, rightsInRules } from '../../../shared/node/kube/rights.ts';

/** Long enough for a model operator's pod to be replaced. */
const RETRY_FOR_MS = 60_000;

export function rightsToUpload(model: string): Right[] {
  return rightsInRules(
    [
      { apiGroups: [''], resources: ['services/proxy'], verbs: ['create', 'update'] },
      { apiGroups: [''], resources: ['secrets'], verbs: ['get', 'list'] },
    ],
    model,
  );
}

/** Each archive is at `base/SHA256`. */
export async function archiveStore(
  { kube, name, uuid }: Model,
  signal: AbortSignal,
): Promise<{ base: string; headers: Record<string, string> }> {
  const { password } = await readModelKeys(kube, name, signal);
  return {
    base: `/api/v1/namespaces/${name}/services/https:${MODEL_OPERATOR}:${MODEL_OPERATOR_PORT}/proxy/charms`,
    headers: { [LOGIN_HEADER]: `${modelTag(uuid)}:${agentPassword(password, modelTag(uuid))}` },
  };
}

/** Also clears the volume of old archives that no application uses, and none of the `coming` ones will. */
export async function uploadCharm(
  model: Model,
  archivePath: string,
  sha256: string,
  signal: AbortSignal,
  coming: readonly ApplicationRecord[] = [],
): Promise<void> {
  const { kube, name } = model;
  const [{ base, headers }, applications] = await Promise.all([
    archiveStore(model, signal),
    listApplications(model, signal),
  ]);
  const used = [...applications, ...coming].flatMap(({ charm, files }) => [charm, ...Object.values(files)]);
  const keep = [sha256, ...used.map((one) => one.sha256)];
  const deadline = performance.now() + RETRY_FOR_MS;
  for (;;) {
    await using file = await open(archivePath).catch((error: unknown) => {
      const why = codeOf(error) === 'ENOENT' ? 'it was moved or deleted meanwhile' : messageOf(error);
      throw new SlipwayError('charm-upload-failed', `Cannot upload ${archivePath}: ${why}.`, { remedy: 'Try again.' });
    });
    const body = file.createReadStream();
    try {
      await kube.request(`${base}/prune`, { method: 'POST', body: { keep }, headers, signal });
      await kube.request(`${base}/${sha256}`, { method: 'PUT', body, contentType: 'application/zip', headers, signal });
      return;
    } catch (error) {
      signal.throwIfAborted();
      if (!hasStatus(error, 0, 502, 503, 504) || performance.now() > deadline) {
        throw new SlipwayError(
          'charm-upload-failed',
          `The model operator did not take the upload: ${messageOf(error)}`,
          {
            remedy: `\`slipway model status ${name}\` shows whether it is running, and \`slipway model add ${name}\` repairs it.`,
          },
        );
      }
    } finally {
      body.on('error', () => undefined).destroy();
    }
    await pause(250, signal);
  }
}
