// The user's arguments and feature gates, and how they go together with those of Slipway and kubeadm.
import type { ArgumentKey, KubernetesSettings } from '../../../../shared/common/answers.ts';
import { mapValues, ownValue } from '../../../../shared/common/maps.ts';
import { FILE_ARGUMENTS } from '../../../../shared/common/node-files.ts';
import { argumentPath } from './node-settings.ts';

type Arguments = Record<string, string>;

/** Cluster API's limit. */
const MAX_VALUE_LENGTH = 1024;

/** With another value, the cluster would not come up or could not be managed. */
// prettier-ignore
const RESERVED: Record<ArgumentKey, string[]> = {
  apiServerArgs: [
    'advertise-address', 'secure-port', 'service-cluster-ip-range', 'cloud-provider', 'enable-bootstrap-token-auth',
    'etcd-servers', 'etcd-cafile', 'etcd-certfile', 'etcd-keyfile', 'client-ca-file', 'tls-cert-file', 'tls-private-key-file',
    'kubelet-client-certificate', 'kubelet-client-key', 'service-account-key-file', 'service-account-signing-key-file',
  ],
  controllerManagerArgs: [
    'kubeconfig', 'cloud-provider', 'cluster-name', 'cluster-cidr', 'service-cluster-ip-range', 'allocate-node-cidrs',
    'root-ca-file', 'service-account-private-key-file', 'cluster-signing-cert-file', 'cluster-signing-key-file',
  ],
  schedulerArgs: ['kubeconfig'],
  kubeletArgs: [
    'kubeconfig', 'bootstrap-kubeconfig', 'config', 'config-dir', 'container-runtime-endpoint', 'cloud-provider',
    'provider-id', 'node-ip', 'hostname-override', 'register-with-taints',
  ],
};

/** What kubeadm has in these lists, and would drop for the user's. */
const KUBEADM_ITEMS: Arguments = {
  'enable-admission-plugins': 'NodeRestriction',
  controllers: 'bootstrapsigner,tokencleaner',
};
const LISTS = [...Object.keys(KUBEADM_ITEMS), 'feature-gates', 'node-labels'];

/** Of two `key=value` items with one key, the later stays. */
function joined(...lists: (string | undefined)[]): string {
  const items = lists.flatMap((list) => (list ? list.split(',') : []));
  return [...new Map(items.map((item) => [item.split('=')[0], item])).values()].join(',');
}

export function gatesArgument({ featureGates = {} }: KubernetesSettings): string {
  return joined(...Object.entries(featureGates).map((pair) => pair.join('=')));
}

function passedOn(key: ArgumentKey, name: string, value: string): string {
  if (key === 'kubeletArgs') return value;
  if (key === 'apiServerArgs' && FILE_ARGUMENTS.includes(name)) return argumentPath(name);
  // In a pod's command, Kubernetes fills in $(NAME) and reads $$ as $.
  return value.replaceAll(/\$(?=[$(])/g, () => '$$');
}

/** The user's value takes the place of one of `ours`, except in a list, which keeps the items of both. */
export function mergedArguments(key: ArgumentKey, settings: KubernetesSettings = {}, ours: Arguments = {}): Arguments {
  const gates = joined(ours['feature-gates'], gatesArgument(settings));
  const base: Arguments = { ...ours, ...(gates && { 'feature-gates': gates }) };
  const given = mapValues(settings[key], (value, name) =>
    LISTS.includes(name) ? joined(KUBEADM_ITEMS[name], base[name], value) : passedOn(key, name, value),
  );
  return { ...base, ...given };
}

const NEEDED: Record<string, (value: string) => string | false> = {
  'authorization-mode': (value) =>
    !['Node', 'RBAC'].every((mode) => value.split(',').includes(mode)) &&
    'kubeadm needs Node and RBAC among the modes.',
  'anonymous-auth': (value) =>
    /^(f|false|0)$/i.test(value) && 'A node cannot join without it, and the API server would fail its own probes.',
};

export function argumentProblem(key: ArgumentKey, name: string, settings: KubernetesSettings): string | false {
  const value = settings[key]?.[name] ?? '';
  if (!/^[a-z][a-z\d-]{0,99}$/.test(name))
    return `Name an argument without the hyphens in front, such as oidc-client-id, and not ${JSON.stringify(name)}.`;
  if (RESERVED[key].includes(name))
    return `Slipway sets ${name} itself.${name === 'register-with-taints' ? ' Give a pool "taints".' : ''}`;
  if (key === 'apiServerArgs' && FILE_ARGUMENTS.includes(name)) return false;
  if (/[\p{Cc}\u2028\u2029]/u.test(value) || !value.isWellFormed()) return 'An argument’s value is one line of text.';
  if (/\{[{%#]/.test(value)) return 'cloud-init would read "{{", "{%" or "{#" as a template, so a value holds none.';
  // kubeadm writes them all into one variable, which systemd splits.
  if (key === 'kubeletArgs' && /[^!-~]|["'\\`$]/.test(value))
    return 'A kubelet’s argument is ASCII, and holds no space, quote, backslash or "$".';
  if ((mergedArguments(key, settings)[name] ?? '').length > MAX_VALUE_LENGTH)
    return `An argument’s value has at most ${MAX_VALUE_LENGTH} characters.`;
  return key === 'apiServerArgs' && (ownValue(NEEDED, name)?.(value) ?? false);
}

export function gatesProblem(settings: KubernetesSettings): string | false {
  const isLong = gatesArgument(settings).length > MAX_VALUE_LENGTH;
  return isLong && `Together, the feature gates have at most ${MAX_VALUE_LENGTH} characters.`;
}
