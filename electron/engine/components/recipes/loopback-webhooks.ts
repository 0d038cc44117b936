import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SlipwayError } from '../../../../shared/common/errors.ts';

const SERVER_SOURCE = 'sigs.k8s.io/controller-runtime/pkg/webhook/server.go';
const SET_DEFAULTS = 'func (o *Options) setDefaults() {\n';
const DEFAULT_HOST = '\tif o.Host == "" {\n\t\to.Host = "127.0.0.1"\n\t}\n';

/** A manager serves its webhooks on every interface and has no flag to stop it, so we edit the vendored default. */
export async function keepWebhooksOnLoopback(vendorFolder: string): Promise<void> {
  const path = join(vendorFolder, SERVER_SOURCE);
  const source = await readFile(path, 'utf8').catch(() => '');
  if (source.split(SET_DEFAULTS).length !== 2) {
    throw new SlipwayError(
      'edit-failed',
      `The edit that keeps webhooks on loopback does not apply to ${SERVER_SOURCE}.`,
      {
        remedy: 'Adapt electron/engine/components/recipes/loopback-webhooks.ts to the pinned controller-runtime.',
      },
    );
  }
  await writeFile(path, source.replace(SET_DEFAULTS, SET_DEFAULTS + DEFAULT_HOST));
}
