import type { Step } from '../../runs/run.ts';
import type { ClusterSession } from '../session/session.ts';
import { ClusterAddons } from './delivery.ts';
import { sendImages } from './images.ts';

/** Brings the cluster's add-ons to their versions for the Kubernetes version in its record, which the control plane must have. */
export function addonsStep(session: ClusterSession): Step {
  return {
    id: 'addons',
    title: 'Update the add-ons',
    async run(context) {
      const { store, answers } = session;
      // The session has the answers from before the upgrade, but only it has the secrets.
      const { kubernetesVersion } = (await store.record()).answers;
      const addons = await ClusterAddons.of(store, { ...answers, kubernetesVersion });
      if (addons.offered.length === 0) return;
      const held = await addons.reaching('the cluster to list its add-ons', context, (kube) =>
        addons.updatable(kube, context),
      );
      await sendImages(addons, held, context);
      await addons.deliver(held, context);
      await addons.settle(held, context);
    },
  };
}
