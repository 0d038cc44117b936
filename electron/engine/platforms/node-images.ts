// The `images` capability.
import type { Answers } from '../../../shared/common/answers.ts';
import type { AssembledImage } from '../components/install/oci-archive.ts';
import type { PayloadImages } from '../components/node-payload.ts';
import type { StepContext } from '../runs/run.ts';

export interface StoredCluster {
  /** Its state folder. */
  folder: string;
  id: string;
  answers: Answers;
}

export type ImageContext = Pick<StepContext, 'signal' | 'waitingFor' | 'note'>;

/** The images in one cluster's nodes. What `load` and `supply` give, a node that joins later gets too. */
export interface NodeImages {
  /** A node answers a pull of a name under `localhost/` from its own store. */
  servesLocalhost?: true;
  /** An archive of the user's. Resolves to the full names of its images. */
  load: (archive: string, context: ImageContext) => Promise<string[]>;
  /** Slipway's own images. Resolves to the names of those that were new to the cluster. */
  supply: (images: readonly AssembledImage[], context: ImageContext) => Promise<string[]>;
  /** The archives of add-ons, which a provider sends by itself to a node that joins later. */
  send: (archives: readonly PayloadImages[], context: ImageContext) => Promise<void>;
}
