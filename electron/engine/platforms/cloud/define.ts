import type { Answers, FieldProblem } from '../../../../shared/common/answers.ts';
import { isAsked, type PlatformInfo } from '../../../../shared/common/platforms.ts';
import { KUBERNETES_VERSION } from '../../components/pins.ts';
import { KUBEADM_MANAGERS, kubeadmControllers } from '../kubeadm/controllers.ts';
import { kubeadmProblems } from '../kubeadm/problems.ts';
import { KUBEADM_QUESTIONS } from '../kubeadm/questions.ts';
import type { Platform } from '../platform.ts';
import type { Cloud } from '../account.ts';
import { fitRanges } from './site.ts';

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
  function problems(given: Answers): FieldProblem[] {
    const whole = filled(given);
    // The ranges of a user's template are in its objects, where `withFreeRanges` finds them.
    const site = given.template ? [] : (cloud.site?.(whole) ?? []);
    const fit = fitRanges(whole.variables, (variable) => !given.variables[variable], site);
    const answers = { ...whole, variables: { ...whole.variables, ...fit.moved } };
    return [...kubeadmProblems(answers, given.variables), ...cloud.problems(answers), ...fit.problems];
  }
  return {
    info,
    timeLimit: 'cloud-timeout',
    account: cloud,
    machines: cloud,
    templates: cloud,
    billing: cloud,
    problems,
    components: () => ['etcd', 'kubernetes', 'addons', ...KUBEADM_MANAGERS, ...cloud.managers],
    checks: async (answers) => (await import('../../answers/checks.ts')).cloudChecks(cloud, answers),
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
