// Changes to the pods of an upstream add-on, for settings that its manifest has no variable for.
import type { Manifest } from '../../../../shared/node/kube/objects.ts';

interface Container {
  command?: string[];
  args?: string[];
  volumeMounts?: { name: string }[];
}

export interface AddonPod {
  containers: [Container];
  nodeSelector?: Record<string, string>;
  tolerations?: object[];
  volumes?: { name: string }[];
}

/** The pod template of the Deployment or DaemonSet of that name, to be changed in place. */
export function podOf(objects: readonly Manifest[], name: string): AddonPod {
  const workload = objects.find(
    ({ kind, metadata }) => metadata.name === name && ['Deployment', 'DaemonSet'].includes(kind),
  );
  if (!workload) throw new Error(`Upstream's manifest has no workload named ${name}`);
  return (workload.spec as { template: { spec: AddonPod } }).template.spec;
}

/** Each flag must be there already, so that a change upstream is noticed. */
export function setFlags({ containers: [container] }: AddonPod, flags: Record<string, string>): void {
  const words = container.args ?? container.command ?? [];
  for (const [flag, value] of Object.entries(flags)) {
    const index = words.findIndex((word) => word.startsWith(`--${flag}=`));
    if (index < 0) throw new Error(`Upstream's manifest has no flag --${flag}`);
    words[index] = `--${flag}=${value}`;
  }
}
