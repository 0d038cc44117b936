import type { Answers } from '../../../shared/answers.ts';
import type { PlatformInfo } from '../../../shared/platforms.ts';
import { KUBERNETES_VERSION } from '../../components/pins.ts';
import { KUBEADM_MANAGERS, kubeadmControllers } from '../kubeadm/controllers.ts';
import { KUBEADM_QUESTIONS } from '../kubeadm/questions.ts';
import type { Platform } from '../platform.ts';
import type { Cloud } from './cloud.ts';

export function withDefaults(answers: Answers, { questions }: PlatformInfo): Answers {
  const defaults = questions.flatMap((one) =>
    one.default === undefined ? [] : [[one.variable, one.default] as const],
  );
  return { ...answers, variables: { ...Object.fromEntries(defaults), ...answers.variables } };
}

export function defineCloud(cloud: Cloud): Platform {
  const info: PlatformInfo = {
    ...cloud.info,
    cloud: true,
    questions: [...cloud.info.questions, ...KUBEADM_QUESTIONS],
    kubernetesVersions: [KUBERNETES_VERSION],
    workerChoices: [],
    defaults: {
      version: 1,
      platform: cloud.info.id,
      kubernetesVersion: KUBERNETES_VERSION,
      controlPlanes: 1,
      workers: 2,
      variables: {},
    },
  };
  const filled = (answers: Answers): Answers => withDefaults(answers, info);
  return {
    info,
    cloud,
    environmentVariables: info.questions.map(({ variable }) => variable),
    problems: (answers) => cloud.problems(filled(answers)),
    components: () => ['etcd', 'kubernetes', 'addons', ...KUBEADM_MANAGERS, ...cloud.managers],
    checks: async (answers) => (await import('./checks.ts')).cloudChecks(cloud, filled(answers)),
    manifests: async (answers) => (await import('./manifests.ts')).cloudManifests(cloud, filled(answers)),
    controllers: async (setting) => [
      ...kubeadmControllers(),
      ...(await (
        await cloud.provider()
      ).controllers({ ...setting, answers: setting.answers && filled(setting.answers) })),
    ],
    leanSystem: false,
  };
}
