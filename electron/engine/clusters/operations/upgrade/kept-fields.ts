// A default that has changed since a cluster was made is not for its upgrade to bring in.
import type { Answers } from '../../../../../shared/common/answers.ts';
import { identityOf, type KubeObject, type Manifest } from '../../../../../shared/node/kube/objects.ts';
import { platformNamed } from '../../../platforms/index.ts';
import type { ManagementCluster } from '../../session/management.ts';
import type { CapiObject } from '../../view/view.ts';

type MachineTemplate = KubeObject & { spec: { template: { spec: Record<string, unknown> } } };

/** The manifests, with the provider's `keptOnUpgrade` fields as the machine templates in use have them. */
export async function withKeptFields(
  management: ManagementCluster,
  answers: Answers,
  manifests: readonly Manifest[],
): Promise<Manifest[]> {
  const provider = answers.template ? undefined : await platformNamed(answers.platform).templates?.provider();
  const fields = provider?.keptOnUpgrade ?? [];
  const { controlPlane, pools } = management.view;
  const kept = structuredClone([...manifests]);
  for (const group of fields.length > 0 ? [controlPlane ?? [], pools].flat() : []) {
    const written = kept.find((manifest) => identityOf(manifest) === identityOf(group));
    const [wanted, used] = [written as CapiObject | undefined, group].map(
      (one) => (one?.spec.machineTemplate ?? one?.spec.template)?.spec?.infrastructureRef,
    );
    const template = kept.find(({ kind, metadata }) => kind === wanted?.kind && metadata.name === wanted.name);
    if (!template || !used) continue;
    const inUse = await management.retryTransient(`${used.name} to be read`, (signal) =>
      management.client.find<MachineTemplate>(
        { ...template, metadata: { ...template.metadata, name: used.name } },
        signal,
      ),
    );
    if (!inUse) continue;
    const machine = (template as Manifest & MachineTemplate).spec.template.spec;
    for (const field of fields) machine[field] = inUse.spec.template.spec[field];
  }
  return kept;
}
