// Where the store is, and how it and its download servers are asked. No request carries a credential.
import { InputError, SlipwayError } from '../../../../shared/common/errors.ts';
import type { HttpRequest } from '../../../../shared/node/http/http.ts';

const PUBLIC_STORE = 'https://api.charmhub.io';

export const TO_STORE = {
  followsRedirects: true,
  unreachable: {
    code: 'store-unreachable',
    remedy:
      'Check your network, HTTPS_PROXY and NO_PROXY. A charm on this machine is named by its path, such as ./web.',
  },
} satisfies Partial<HttpRequest>;

export function storeUrl(path: string): URL {
  const setting = process.env.SLIPWAY_CHARMHUB_URL || PUBLIC_STORE;
  if (setting === 'off') {
    throw new InputError(
      'charmhub-off',
      'Charmhub is switched off, so a charm must be a file or folder on this machine.',
      {
        remedy:
          'Check the path, or unset SLIPWAY_CHARMHUB_URL. `slipway app examples` lists the charms that come with Slipway.',
      },
    );
  }
  const base = URL.parse(setting);
  if (base && /^https?:$/.test(base.protocol)) return new URL(base.pathname.replace(/\/*$/, path), base);
  throw new InputError('usage', 'SLIPWAY_CHARMHUB_URL is not an address that starts with https:// or http://.', {
    remedy: 'Correct it, or unset it to use Charmhub itself.',
  });
}

export function storeFault(why: string): SlipwayError {
  return new SlipwayError('store-failed', `The store at ${storeUrl('').host} ${why}.`, {
    remedy: 'Try again later. If you set SLIPWAY_CHARMHUB_URL, check that it is the address of a charm store’s API.',
  });
}
