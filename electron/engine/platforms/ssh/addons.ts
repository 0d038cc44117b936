import type { AddonOffer } from '../../addons/addon.ts';
import { localPath } from '../../addons/local-path.ts';
import { metrics } from '../../addons/metrics.ts';
import { podNetwork } from '../../addons/pod-network.ts';

export const SSH_ADDONS: AddonOffer = { defaults: [podNetwork, metrics, localPath], optional: [] };
