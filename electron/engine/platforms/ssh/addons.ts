import type { AddonOffer } from '../../addons/addon.ts';
import { metrics } from '../../addons/metrics.ts';
import { podNetwork } from '../../addons/pod-network.ts';
import { storage } from '../../addons/storage.ts';

export const SSH_ADDONS: AddonOffer = { defaults: [podNetwork, metrics, storage], optional: [] };
