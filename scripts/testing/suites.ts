import { join } from 'node:path';
import { type ComponentName, DEFAULT_NODE_VERSION, PRODUCT_COMPONENTS } from '../../electron/engine/components/pins.ts';
import { os } from '../../shared/node/os/index.ts';
import type { TargetName } from '../build/targets.ts';
import { hostComponents, KUBERNETES } from './host-components.ts';

const USUAL_SUITES = ['unit', 'integration', 'e2e'] as const;
const SUITE_NAMES = [...USUAL_SUITES, 'providers', 'package', 'chaos'] as const;
export type SuiteName = (typeof SUITE_NAMES)[number];

interface Suite {
  builds: TargetName[];
  /** What it needs beyond set-up's components. */
  components: readonly ComponentName[];
  command: string[];
}

const EMULATED_VSPHERE: ComponentName[] = ['kubeadm-bootstrap', 'kubeadm-control-plane', 'vsphere', 'vcsim'];
const EMULATED_CLOUDS: ComponentName[] = [...EMULATED_VSPHERE, 'aws', 'nutanix', 'clusterctl'];

const VIRTUAL_SCREEN = os.isLinux ? ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1600x1000x24'] : [];

function vitest(project: SuiteName, builds: TargetName[], components: Suite['components']): Suite {
  const reporters = ['--reporter=default', `--reporter=${join(import.meta.dirname, 'vitest-reporter.ts')}`];
  return { builds, components, command: ['vitest', 'run', `--project=${project}`, '--passWithNoTests', ...reporters] };
}

function playwright(project: SuiteName, screen: string[] = []): Suite {
  const reporters = `--reporter=list,${join(import.meta.dirname, 'playwright-reporter.ts')}`;
  return {
    builds: ['cli', 'local', 'ssh', 'agent', 'window'],
    components: EMULATED_CLOUDS,
    command: [...screen, 'playwright', 'test', `--project=${project}`, '--pass-with-no-tests', reporters],
  };
}

export const SUITES: Record<SuiteName, Suite> = {
  unit: vitest('unit', ['cli'], []),
  integration: vitest(
    'integration',
    ['cli', 'local', 'ssh', 'agent'],
    [...EMULATED_CLOUDS, ...hostComponents(KUBERNETES.usual)],
  ),
  providers: vitest(
    'providers',
    ['cli', 'local', 'ssh', 'agent'],
    [
      ...EMULATED_CLOUDS,
      ...PRODUCT_COMPONENTS,
      'aws-cloud-controller',
      'vsphere-cloud-controller',
      ...hostComponents(KUBERNETES.older, KUBERNETES.usual, DEFAULT_NODE_VERSION),
    ],
  ),
  chaos: vitest('chaos', ['cli', 'local', 'ssh', 'agent', 'window'], EMULATED_VSPHERE),
  e2e: playwright('e2e'),
  package: playwright('package', VIRTUAL_SCREEN),
};

/** Leading arguments name suites, and none means the usual ones. The rest go to the runners, where a word filters by path. */
export function chooseSuites(args: readonly string[]): { names: SuiteName[]; runnerArguments: string[] } {
  const firstOther = args.findIndex((arg) => !SUITE_NAMES.some((name) => name === arg));
  const named = firstOther === -1 ? args : args.slice(0, firstOther);
  return {
    names: named.length === 0 ? [...USUAL_SUITES] : SUITE_NAMES.filter((name) => named.includes(name)),
    runnerArguments: args.slice(named.length),
  };
}
