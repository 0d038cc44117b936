// Which `storage` add-on a cluster in a cloud gets: its cloud's disks, folders on its nodes, or none.
import type { Answers } from '../../../../shared/common/answers.ts';
import type { Question } from '../../../../shared/common/platforms.ts';
import type { Addon, AddonOffer } from '../../addons/addon.ts';

/** Loads the cloud's CSI driver with its default StorageClass. */
export type DiskDriver = () => Promise<Addon>;

export function storageQuestion(driver: DiskDriver | undefined): Question {
  return {
    variable: 'CLUSTER_STORAGE',
    label: 'Volumes',
    help: 'What the default StorageClass makes volumes from. A model needs one.',
    placeholder: '',
    kind: 'choice',
    choices: [
      ...(driver ? [{ value: 'csi', label: 'The cloud’s disks' }] : []),
      { value: 'local-path', label: 'Folders on the nodes', detail: 'A volume is lost when its machine is replaced.' },
      { value: 'none', label: 'None', detail: 'You install a driver and a StorageClass yourself.' },
    ],
    default: driver ? 'csi' : 'none',
    section: 'machines',
    advanced: driver !== undefined,
  };
}

/** With `none`, the cluster comes without it, and `addon add storage` can still bring it. */
export async function storageOffer(driver: DiskDriver | undefined, { variables }: Answers): Promise<AddonOffer> {
  const addon =
    driver && variables.CLUSTER_STORAGE !== 'local-path'
      ? await driver()
      : (await import('../../addons/local-path.ts')).pulledLocalPath;
  return variables.CLUSTER_STORAGE === 'none'
    ? { defaults: [], optional: [addon] }
    : { defaults: [addon], optional: [] };
}

export const NO_STORAGE =
  'The cluster will have no default StorageClass, so it cannot take a model or a volume until you install a CSI driver with one, or add the add-on storage.';
