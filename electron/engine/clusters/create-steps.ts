import { rm } from 'node:fs/promises';
import { isTrue } from '../../../shared/node/kube/objects.ts';
import type { Step } from '../runs/run.ts';
import { writePrivateFile } from '../../../shared/node/storage/files.ts';
import { Management } from './management.ts';
import { Probation } from './session/provisional-start.ts';
import type { ClusterRecord, ClusterStore } from './store.ts';
import { hostOf } from './summary.ts';

/** Every step can be repeated, so resuming is running them all again. */
export function createSteps(store: ClusterStore, record: ClusterRecord): Step[] {
  const { answers } = record;
  const host = hostOf(store, record);
  let management: Management;
  let probation: Probation;

  return [
    {
      id: 'system',
      title: 'Start Cluster API',
      async run(context) {
        await host.stop();
        probation = new Probation(host, context);
        // An etcd that was cut off in its first moments may be half made, and as yet it holds nothing.
        if (!record.submitted) await rm(store.system, { recursive: true, force: true });
        // The node boots while the system starts, and the provider adopts it. On a resume it must come first anyway:
        // core dials a cluster that it knows at once, and would not try again for 30 s if nothing listened.
        await host.define(answers);
        await probation.launch();
        management = await Management.start(context, store, answers, 'build');
      },
    },
    {
      id: 'manifests',
      title: 'Submit the manifests',
      async run() {
        await store.update({ submitted: true });
        await management.submit();
      },
    },
    {
      id: 'infrastructure',
      title: 'Provision the infrastructure',
      async run() {
        await probation.until('answering');
        await management.until((cluster) => isTrue(cluster, 'InfrastructureReady'));
      },
    },
    {
      id: 'control-plane',
      title: 'Connect to the control plane',
      async run() {
        await management.until((cluster) => isTrue(cluster, 'Available'));
        await writePrivateFile(store.kubeconfig, await management.kubeconfig());
      },
    },
    {
      id: 'nodes',
      title: answers.workers > 0 ? 'Bring up the node and DNS' : 'Bring up the controllers',
      run: () => probation.until('ready'),
    },
    {
      id: 'finish',
      title: 'Hand over and stop Cluster API',
      async run(context) {
        await probation.handOver();
        await store.update({ phase: 'created' });
        context.waitingFor('Cluster API to stop');
        await management.stop();
      },
    },
  ];
}
