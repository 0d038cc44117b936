// Finding something to deploy: a charm or a bundle on this computer, an example, or a charm on Charmhub.
import { basename, dirname } from 'node:path';
import type { CharmCallOutputs, Deployable } from '../../../shared/common/ipc/models.ts';
import { previewBundle } from '../../engine/models/bundles/deploy-bundle.ts';
import { exportBundle } from '../../engine/models/bundles/export-bundle.ts';
import { isBundle } from '../../engine/models/bundles/is-bundle.ts';
import { describeStoreCharm, readStoreCharm, searchCharms } from '../../engine/models/charmhub/index.ts';
import { listExampleBundles, listExampleCharms } from '../../engine/models/charms/examples.ts';
import { readCharm } from '../../engine/models/charms/read-charm.ts';
import { withinLimit } from './limits.ts';
import type { CallHandlers, Parts } from '../dispatch.ts';
import { saveText } from '../save-files.ts';

const DEPLOYABLE = { name: 'Charms and bundles', extensions: ['charm', 'zip', 'yaml', 'yml'] };
const DOWNLOAD_LIMIT_MS = 10 * 60_000;

export function charmCallHandlers({ dialogs, picked }: Parts): Pick<CallHandlers, keyof CharmCallOutputs> {
  async function read(path: string): Promise<Deployable> {
    picked.check('charm', path);
    if (await isBundle(path)) return { path, name: basename(path), description: '' };
    return { path, info: await readCharm(path) };
  }

  return {
    'charm.examples': async () => {
      const examples = [...(await listExampleCharms()), ...(await listExampleBundles())];
      for (const { path } of examples) picked.add('charm', path);
      return examples;
    },
    'charm.pick': async ({ kind }) => {
      const path = await (kind === 'file'
        ? dialogs.open('Choose a charm or a bundle', DEPLOYABLE)
        : dialogs.openFolder("Choose a charm's folder"));
      if (path === undefined) return undefined;
      picked.add('charm', path);
      return read(path);
    },
    'charm.read': ({ path }) => read(path),

    'charmhub.search': ({ query }) => searchCharms(query, withinLimit('Charmhub')),
    'charmhub.describe': ({ name }) => describeStoreCharm(name, withinLimit('Charmhub')),
    'charmhub.read': async ({ name, channel }) => {
      const charm = `ch:${name}`;
      const { info, ...store } = await readStoreCharm({ charm, channel }, withinLimit('Charmhub', DOWNLOAD_LIMIT_MS));
      return {
        path: charm,
        info,
        store: { channel: store.channel, revision: store.revision, supplied: store.supplied },
      };
    },

    'bundle.plan': ({ ref, path }) => {
      picked.check('charm', path);
      return previewBundle(ref, path, withinLimit("the bundle's charms", DOWNLOAD_LIMIT_MS));
    },
    'bundle.exportNotes': async ({ ref, withSecrets }) =>
      (await exportBundle(ref, { withSecrets }, withinLimit())).notes,
    'bundle.export': ({ ref, ...choices }) => {
      // Owner-only, since an option's value may be a password.
      return dialogs.save('Save bundle', `${ref.model}.yaml`, async (path) => {
        const signal = withinLimit("the model's charms", DOWNLOAD_LIMIT_MS);
        await saveText(path, (await exportBundle(ref, { ...choices, directory: dirname(path) }, signal)).yaml);
      });
    },
  };
}
