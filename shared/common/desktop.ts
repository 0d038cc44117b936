// What the window and the command line tell about Slipway itself.
import type { RunSnapshot } from './runs.ts';

export interface Installation {
  version: string;
  system: string;
  /** Node.js, and in the window Electron and Chromium. */
  runtimes: { name: string; version: string }[];
  stateFolder: string;
  cacheFolder: string;
  components: { name: string; version: string; isInstalled: boolean }[];
}

/** A run without its conditions and processes. */
export type PastRun = Omit<RunSnapshot, 'tree' | 'processes' | 'result'>;

export interface MergePlan {
  file: string;
  /** The file already holds this very cluster under this name. */
  isPresent: boolean;
  /** The other entries that have the name, such as `a context`. */
  clashes: string[];
}

export interface MergeResult {
  file: string;
  context: string;
  changed: boolean;
  /** Absent when there was no file, or nothing changed. */
  backup?: string;
}

/** `Model shop on demo`, `Cluster demo` */
export function placeOf({ cluster, model }: PastRun): string {
  if (!model) return `Cluster ${cluster}`;
  return `Model ${model.model} on ${'cluster' in model.target ? model.target.cluster : (model.target.context ?? model.server)}`;
}
