// How the answers that are lists or maps are written. A draft holds them flat, as `hosts.0.address`, so that each value
// keeps its place.
import { ARGUMENT_KEYS } from '../../../shared/common/answers.ts';

/** `typed` is any YAML, which a draft holds as JSON. Plain text in place of `keys` stands for the first of them. */
export type Form = 'text' | 'typed' | { list: Form } | { map: Form } | { keys: Record<string, Form> };

const list: Form = { list: 'text' };
const map: Form = { map: 'text' };
const entries = (keys: Record<string, Form>): Form => ({ list: { keys } });

/** In the order in which a file is written. */
export const FORMS = {
  pools: entries({
    name: 'text',
    size: 'text',
    machineType: 'text',
    diskGiB: 'text',
    zones: list,
    spot: 'text',
    labels: map,
    taints: list,
    variables: map,
  }),
  zones: list,
  hosts: entries({ address: 'text', role: 'text', pool: 'text', name: 'text', nodeAddress: 'text' }),
  addons: entries({ name: 'text' }),
  tags: map,
  apiAllowedRanges: list,
  kubernetes: { keys: { featureGates: map, ...Object.fromEntries(ARGUMENT_KEYS.map((key) => [key, map])) } },
  proxy: { keys: { http: 'text', https: 'text', noProxy: list } },
  authorities: list,
  registries: { map: { keys: { mirror: 'text' } } },
  patches: entries({ kind: 'text', name: 'text', patch: 'typed' }),
} satisfies Record<string, Form>;

export const FORM_KEYS = Object.keys(FORMS) as (keyof typeof FORMS)[];

const NO_CHARTS =
  'is for a Helm chart, which Slipway does not install. Install it with `helm` once the cluster is ready.';

/** The keys of entries that are refused by name, each with what completes its sentence. */
export const REFUSED_KEYS: Record<string, string> = {
  'addons.chart': NO_CHARTS,
  'addons.namespace': NO_CHARTS,
  'addons.values': NO_CHARTS,
};
