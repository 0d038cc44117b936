import type { Answers, FieldProblem } from '../../../../shared/common/answers.ts';
import { KUBEADM_KEYS, type PlatformInfo, withDefaults } from '../../../../shared/common/platforms.ts';
import { NO_ADDONS } from '../../addons/addon.ts';
import { DEFAULT_NODE_VERSION, KUBERNETES_VERSION } from '../../components/pins.ts';
import { KUBEADM_MANAGERS, kubeadmControllers } from '../kubeadm/controllers.ts';
import { kubeadmProblems } from '../kubeadm/problems.ts';
import { KUBEADM_QUESTIONS } from '../kubeadm/questions.ts';
import type { AccountAccess, Billing, Machines, Platform, Templates } from '../platform.ts';
import { fitRanges } from './site.ts';
import { type DiskDriver, storageQuestion } from './storage.ts';

/** Every command loads this part, so it stays light. Each function gets answers with their defaults and secrets. */
export interface Cloud extends Omit<AccountAccess, 'provider'>, Machines, Templates, Billing, Pick<Platform, 'checks'> {
  /** The questions and the keys of every kubeadm cluster are added to its own. */
  info: Pick<PlatformInfo, 'id' | 'title' | 'summary' | 'highlights' | 'questions' | 'honours'>;
  /** Beyond a missing required answer, an unknown choice and a line break, which are found for it. */
  problems: (answers: Answers) => FieldProblem[];
  /** Absent where upstream's driver has no release that Slipway can pin. */
  diskDriver?: DiskDriver;
}

export function defineCloud(cloud: Cloud): Platform {
  const own = cloud.info.questions;
  const common = KUBEADM_QUESTIONS.filter(({ variable }) => !own.some((one) => one.variable === variable));
  const questions = [...own, ...common, storageQuestion(cloud.diskDriver)];
  const info: PlatformInfo = {
    ...cloud.info,
    can: { account: true, templates: true, machines: true },
    // An added provider has no template of ours, and so none of the questions that those share.
    questions: cloud.isOpaque ? own : questions,
    honours: cloud.isOpaque
      ? {}
      : { ...cloud.info.honours, keys: [...KUBEADM_KEYS, ...(cloud.info.honours?.keys ?? [])] },
    kubernetesVersions: [DEFAULT_NODE_VERSION, KUBERNETES_VERSION],
    workerChoices: [],
    defaults: {
      version: 1,
      platform: cloud.info.id,
      kubernetesVersion: DEFAULT_NODE_VERSION,
      controlPlanes: 1,
      workers: 2,
      variables: {},
    },
  };
  const filled = (answers: Answers): Answers => withDefaults(answers, { questions });
  function problems(given: Answers): FieldProblem[] {
    const whole = filled(given);
    // The ranges of a user's template are in its objects, where `withFreeRanges` finds them.
    const site = given.template ? [] : (cloud.site?.(whole) ?? []);
    const fit = fitRanges(whole.variables, (variable) => !given.variables[variable], site);
    const answers = { ...whole, variables: { ...whole.variables, ...fit.moved } };
    return [...kubeadmProblems(answers, given.variables), ...cloud.problems(answers), ...fit.problems];
  }
  const platform: Platform = {
    info,
    timeLimit: 'cloud-timeout',
    account: cloud,
    machines: cloud,
    templates: cloud,
    billing: cloud,
    problems,
    components: () => ['etcd', 'kubernetes', 'addons', ...KUBEADM_MANAGERS, ...cloud.managers],
    checks: cloud.checks,
    manifests: async (answers) =>
      (await import('./manifests.ts')).cloudManifests(platform, await cloud.provider(), answers),
    async addons(answers) {
      if (cloud.isOpaque) return NO_ADDONS;
      const { cloudAddons } = await import('./addons.ts');
      return cloudAddons((await cloud.provider()).addons, cloud.diskDriver, filled(answers));
    },
    async controllers(setting) {
      const own = { ...setting, answers: setting.answers && filled(setting.answers) };
      return [...kubeadmControllers(), ...(await (await cloud.provider()).controllers(own))];
    },
  };
  return platform;
}
