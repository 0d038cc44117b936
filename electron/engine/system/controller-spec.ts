import { SlipwayError } from '../../../shared/common/errors.ts';
import type { Manifest } from '../../../shared/node/kube/objects.ts';
import type { Environment } from '../../../shared/node/process/environment.ts';

/**
 * One controller, as data. `args`, the values of `env` and `health` may hold `{{kubeconfig}}`,
 * `{{healthAddress}}`, `{{webhookPort}}` and `{{certDir}}`, which are filled in at each start.
 */
export interface ControllerSpec {
  name: string;
  /** A path, or a function that finds and verifies the program. */
  program: string | ((signal: AbortSignal) => Promise<string>);
  args: readonly string[];
  env?: Environment;
  /** Components files (YAML or a JSON array), functions that find one, or the objects themselves. */
  manifests?: readonly (string | ((signal: AbortSignal) => Promise<string>) | readonly Manifest[])[];
  /** Its CRDs come with Slipway and are known to be valid, so a new system skips the API server's validation. */
  hasPinnedCrds?: boolean;
  /** A URL that answers 200 when it is healthy. Without one, it counts as healthy while it runs. */
  health?: string;
  cwd?: string;
  /** Owner-only files for its own folder, `{{certDir}}`, by name. */
  files?: (signal: AbortSignal) => Promise<Record<string, string>>;
  /** `files` is asked again each minute, for credentials that expire. */
  renewsFiles?: boolean;
  /** Starts what it needs from this process, which lasts until `signal`, and gives the `env` by which it finds that. */
  serve?: (signal: AbortSignal) => Promise<Environment>;
  /** It listens on every interface, so it runs in a network of its own, from which only loopback is served. */
  needsOwnNetwork?: boolean;
}

export interface TemplateValues {
  kubeconfig: string;
  healthAddress: string;
  webhookPort: string;
  certDir: string;
}

export function fillTemplate(template: string, values: TemplateValues): string {
  return template.replaceAll(/\{\{(\w+)\}\}/g, (whole, name: string) => {
    if (Object.hasOwn(values, name)) return values[name as keyof TemplateValues];
    throw new SlipwayError(
      'controller-invalid',
      `A controller's "${template}" holds the unknown placeholder ${whole}.`,
      {
        remedy: `Use one of: ${Object.keys(values).join(', ')}.`,
      },
    );
  });
}

/** What every manager built on Cluster API's scaffolding takes. */
export const MANAGER_ARGS = [
  '--kubeconfig={{kubeconfig}}',
  '--health-addr={{healthAddress}}',
  '--webhook-port={{webhookPort}}',
  '--webhook-cert-dir={{certDir}}',
  '--diagnostics-address=0',
];
/**
 * The migrator would rewrite each CRD at each start. Stored objects stay readable for as long as the pinned CRDs
 * list their version, so a pin that drops a version needs a run with the migrator first.
 */
export const NO_CRD_MIGRATION = '--skip-crd-migration-phases=StorageVersionMigration,CleanupManagedFields';
export const MANAGER_HEALTH = 'http://{{healthAddress}}/healthz';
