// What deploying a bundle would do, as the window and the command line show it.

export interface PlannedApplication {
  name: string;
  /** As the bundle names it: a path, or a name on Charmhub. */
  charm: string;
  summary: string;
  channel?: string;
  revision?: number;
  units: number;
  /** The bundle asks for trust, which the user must then give. */
  trust: boolean;
  /** The model already has this application, with the same charm and settings. */
  exists: boolean;
}

export interface PlannedRelation {
  /** Each is `APP:ENDPOINT`. */
  endpoints: [string, string];
  exists: boolean;
}

export interface BundlePlan {
  description: string;
  applications: PlannedApplication[];
  relations: PlannedRelation[];
  /** What the bundle says that has no effect here. */
  notes: string[];
}

export interface ExportedBundle {
  yaml: string;
  /** What was left out, or must be supplied before it deploys again. */
  notes: string[];
}
