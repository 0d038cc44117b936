// A cluster's add-ons, as the command line and the window show them.

export interface AddonStatus {
  name: string;
  title: string;
  summary: string;
  /** Why it cannot be removed. */
  essential?: string;
  settings: Record<string, string>;
  /** `unknown` while the cluster does not answer. */
  state: 'ready' | 'not-ready' | 'absent' | 'unknown';
  /** Why it is not ready. */
  problem?: string;
  /** The one in the cluster. */
  version?: string;
  /** The version that adding it would deliver. */
  available?: string;
  hasUpdate: boolean;
  /** An earlier release delivered it. Adding it, or an upgrade, adopts it. */
  inherited?: true;
  /** The program that has changed the images of an inherited one, which only adding it undoes. */
  changedBy?: string;
}

export interface AddonList {
  addons: AddonStatus[];
  /** Why the cluster could not be asked. */
  problem?: string;
}

export const ADDON_STATES: Record<AddonStatus['state'], string> = {
  ready: 'Ready',
  'not-ready': 'Not ready',
  absent: 'Not installed',
  unknown: 'Unknown',
};
