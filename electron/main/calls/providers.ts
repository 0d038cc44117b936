import type { ProviderStatus } from '../../../shared/common/ipc/clouds.ts';
import { costOf } from '../../engine/components/costs.ts';
import { missingComponents } from '../../engine/components/install/missing.ts';
import { exposure } from '../../engine/platforms/supplied/exposure.ts';
import { addProvider, removeProvider } from '../../engine/added-providers/manage.ts';
import { hasSuppliedManager, needsSuppliedManager } from '../../engine/platforms/supplied/manager.ts';
import { allPlatforms, PLATFORMS } from '../../engine/platforms/index.ts';
import type { Platform } from '../../engine/platforms/platform.ts';
import { PACKAGE_RESOURCES } from '../../engine/paths/installation.ts';
import type { CallHandlers, Parts } from '../dispatch.ts';

export function providerCallHandlers({
  dialogs,
  picked,
}: Parts): Pick<CallHandlers, Extract<keyof CallHandlers, `provider${string}`>> {
  return {
    'providers.status': async () => {
      const exposed = await exposure();
      const clouds = allPlatforms().filter(({ machines }) => machines);
      return Object.fromEntries(clouds.map((one) => [one.info.id, { ...statusOf(one), exposure: exposed }]));
    },
    'provider.add': async (files) => {
      for (const path of [files.manager, files.components, files.template])
        if (path !== undefined) picked.check('path', path);
      await addProvider(files);
    },
    'provider.supply': async ({ platform, allowExposedWebhook }) => {
      const manager = await dialogs.open('Choose the provider’s manager program');
      if (manager !== undefined) await addProvider({ name: platform, manager, allowExposedWebhook });
      return manager;
    },
    'provider.remove': ({ name }) => removeProvider(name),
  };
}

function statusOf(platform: Platform): ProviderStatus {
  const { info } = platform;
  return {
    buildSeconds: PACKAGE_RESOURCES ? 0 : costOf(missingComponents(platform.components(info.defaults))).seconds,
    isSupplied: needsSuppliedManager(platform) ? hasSuppliedManager(info.id) : undefined,
    isAdded: !PLATFORMS.includes(platform),
  };
}
