// A pool's labels and taints, and how each reaches a Node.

export interface Taint {
  key: string;
  value?: string;
  effect: string;
}

const EFFECTS = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'];
const WORD = /^(?=.{1,63}$)[a-z\d]([\w.-]*[a-z\d])?$/i;
const DOMAIN = /^(?=.{1,253}$)[a-z\d]([a-z\d-]*[a-z\d])?(\.[a-z\d]([a-z\d-]*[a-z\d])?)*$/;
const WORD_RULE = 'up to 63 letters, digits, "-", "_" and ".", with a letter or a digit at each end';

/** Cluster API copies these from a Machine to its Node, and a kubelet may not set the first two itself. */
const FROM_MACHINE =
  /^(node-role\.kubernetes\.io|(.+\.)?node-restriction\.kubernetes\.io|(.+\.)?node\.cluster\.x-k8s\.io)\//;
const RESERVED = /^(.+\.)?(kubernetes|k8s)\.io\//;
const FOR_KUBELET = /^((.+\.)?(kubelet|node)\.kubernetes\.io\/|topology\.kubernetes\.io\/(region|zone)$)/;

function pairProblem(key: string, value: string): string | undefined {
  const [name = '', domain, ...more] = key.split('/').toReversed();
  if (!WORD.test(name) || more.length > 0 || (domain !== undefined && !DOMAIN.test(domain)))
    return `${JSON.stringify(key)} is not a key such as tier or example.com/tier: ${WORD_RULE}.`;
  return value === '' || WORD.test(value) ? undefined : `${JSON.stringify(value)} is not a value: ${WORD_RULE}.`;
}

export function labelProblem(key: string, value: string): string | undefined {
  const isKubernetes = RESERVED.test(key) && !FROM_MACHINE.test(key) && !FOR_KUBELET.test(key);
  if (isKubernetes || key === 'node-role.kubernetes.io/control-plane')
    return `Kubernetes keeps the label ${key} for itself.`;
  return pairProblem(key, value);
}

export function splitLabels(
  labels: Record<string, string> = {},
): Record<'machine' | 'kubelet', Record<string, string>> {
  const { machine = [], kubelet = [] } = Object.groupBy(Object.entries(labels), ([key]) =>
    FROM_MACHINE.test(key) ? 'machine' : 'kubelet',
  );
  return { machine: Object.fromEntries(machine), kubelet: Object.fromEntries(kubelet) };
}

/** `key=value:Effect` or `key:Effect`. */
export function readTaint(text: string): Taint {
  const [, key = '', value, effect = ''] = /^([^=:]*)(?:=([^:]*))?:(.*)$/s.exec(text) ?? [];
  return { key, ...(value && { value }), effect };
}

export function taintProblem(text: string, earlier: readonly string[]): string | undefined {
  const { key, value = '', effect } = readTaint(text);
  if (!EFFECTS.includes(effect))
    return `${JSON.stringify(text)} is not a taint such as dedicated=web:NoSchedule. It ends in one of ${EFFECTS.join(', ')}.`;
  const isRepeated = earlier.map(readTaint).some((one) => one.key === key && one.effect === effect);
  return isRepeated ? `An earlier taint has the key ${key} and the effect ${effect} too.` : pairProblem(key, value);
}
