// Encrypts etcd on a platform with machines, so that the state folder holds no credential in the clear.
import { join } from 'node:path';
import type { Answers } from '../../../../shared/common/answers.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import { testConnection } from '../../answers/account.ts';
import { runtimeFolder } from '../../paths/runtime-folder.ts';
import type { StepContext } from '../../runs/run.ts';
import type { ManagementCluster, ManagementOptions } from '../session/management.ts';
import type { EtcdKey } from './etcd-key.ts';
import { exposingObject } from './exposure.ts';

type Options = Pick<ManagementOptions, 'encryption' | 'keysFolder' | 'replaceSecrets'>;

export interface SealedSystem {
  options: Options;
  /** Starts the escrow of Secrets. Call it once the system runs. */
  follow: (management: ManagementCluster) => Promise<void>;
}

async function replacingKey(
  { signal, note }: StepContext,
  key: EtcdKey,
  answers: Answers,
  manifests: readonly Manifest[],
): Promise<Options> {
  // A mistyped password must change nothing.
  await testConnection(answers, signal);
  await key.giveUp();
  const encryption = key.generate();
  return {
    encryption,
    async replaceSecrets(kube, until): Promise<void> {
      const emptied = (await key.escrow.restore(kube, manifests, until)).join(', ');
      await key.save(encryption);
      if (emptied) note(`These Secrets were sealed under the earlier credentials, and are now empty: ${emptied}.`);
    },
  };
}

export async function sealedSystem(
  context: StepContext,
  key: EtcdKey,
  answers: Answers,
  manifests: readonly Manifest[],
): Promise<SealedSystem> {
  const opened = await key.open();
  const isExposing = (await exposingObject(answers)) !== undefined;
  let options: Options;
  if (opened === 'changed') options = await replacingKey(context, key, answers, manifests);
  else if (opened !== 'none') options = { encryption: opened.encryption };
  else {
    const encryption = key.generate(isExposing);
    await key.save(encryption);
    options = { encryption };
  }
  return {
    options: { ...options, keysFolder: join(await runtimeFolder(), answers.name, 'system') },
    async follow(management): Promise<void> {
      await management.followSecrets((secrets) => key.escrow.write(secrets, manifests, isExposing));
      if (typeof opened === 'object') await key.reseal(opened);
    },
  };
}
