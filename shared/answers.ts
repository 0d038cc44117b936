export const ANSWERS_VERSION = 1;

/** Everything needed to create a cluster, with defaults filled in. The wizard saves and loads this. */
export interface Answers {
  version: typeof ANSWERS_VERSION;
  name: string;
  platform: string;
  kubernetesVersion: string;
  controlPlanes: number;
  workers: number;
  /** An optional variable that was left empty is absent. */
  variables: Record<string, string>;
}

/** What is wrong with one answer. `field` is a top-level key such as `name`, or `variables.POD_CIDR`. */
export interface FieldProblem {
  field: string;
  message: string;
}

/** What the review page shows. */
export interface Preview {
  /** The Cluster API objects, as YAML. */
  manifests: string;
  /** The shell command that does the same. */
  command: string;
  /** The text of the answers file. */
  answersFile: string;
}
