import type { Answers } from '../../../shared/answers.ts';
import { isAsked, type PlatformInfo } from '../../../shared/platforms.ts';
import { KUBERNETES_VERSION } from '../../components/pins.ts';
import { KUBEADM_MANAGERS, kubeadmControllers } from '../kubeadm/controllers.ts';
import { kubeadmProblems } from '../kubeadm/problems.ts';
import { KUBEADM_QUESTIONS } from '../kubeadm/questions.ts';
import type { Platform } from '../platform.ts';
import type { Cloud } from './cloud.ts';

export function withDefaults(answers: Answers, { questions }: PlatformInfo): Answers {
  const defaults = questions.flatMap((one) =>
    one.default === undefined || !isAsked(one, questions, answers.variables)
      ? []
      : [[one.variable, one.default] as const],
  );
  return { ...answers, variables: { ...Object.fromEntries(defaults), ...answers.variables } };
}

export function defineCloud(cloud: Cloud): Platform {
  const own = cloud.info.questions;
  const common = KUBEADM_QUESTIONS.filter(({ variable }) => !own.some((one) => one.variable === variable));
  const info: PlatformInfo = {
    ...cloud.info,
    cloud: true,
    questions: [...own, ...common],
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

    problems: (answers) => [...kubeadmProblems(filled(answers), answers.variables), ...cloud.problems(filled(answers))],
    components: () => ['etcd', 'kubernetes', 'addons', ...KUBEADM_MANAGERS, ...cloud.managers],
    checks: async (answers) => (await import('./checks.ts')).cloudChecks(cloud, filled(answers)),
    manifests: async (answers) =>
      (await import('./manifests.ts')).cloudManifests(cloud, answers.template ? answers : filled(answers)),
    controllers: async (setting) => [
      ...kubeadmControllers(),
      ...(await (
        await cloud.provider()
      ).controllers({ ...setting, answers: setting.answers && filled(setting.answers) })),
    ],
  };
}
