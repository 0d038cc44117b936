import type { Answers } from './answers.ts';
import { withoutEmpty } from './maps.ts';

export interface Choice {
  value: string;
  label: string;
  detail?: string;
}

/** The wizard's groups, in order. `account` and `hosts` are pages of their own, from which a connection is tested. */
export const SECTIONS = ['account', 'hosts', 'place', 'machines', 'network', 'template'] as const;
export type Section = (typeof SECTIONS)[number];

/** One of a platform's variables, as the wizard asks for it. */
export interface Question {
  variable: string;
  label: string;
  help: string;
  /** Shown in the empty field: what applies when the answer is left out. */
  placeholder: string;
  /** Most people leave it alone, so it starts folded away. */
  advanced: boolean;
  section?: Section;
  /**
   * `text`, the default, is one line. `lines` may hold several. `file` and `folder` are paths. `choice` is one of
   * `choices`. `pick` is listed from the account, and may also be typed. `approval` is fetched, and the user must accept it.
   */
  kind?: 'text' | 'lines' | 'file' | 'folder' | 'choice' | 'pick' | 'approval';
  /** Never shown, logged or saved with the answers, nor trimmed. */
  secret?: boolean;
  required?: boolean;
  /** Applies when the answer is left out. */
  default?: string;
  /** For `choice`, all that is allowed. For other kinds, suggestions. */
  choices?: Choice[];
  /** For `pick`: the variables besides the account's whose change lists it again. */
  dependsOn?: string[];
  /** It is asked, and required, only while that variable has one of these values. */
  when?: { variable: string; is: string[] };
  /** It names a machine image, which holds one Kubernetes version, so an upgrade asks for it again. */
  perVersion?: boolean;
}

/** Whether its `when` is met, by a question that is itself asked. */
export function isAsked(
  { when }: Question,
  questions: readonly Question[],
  variables: Readonly<Record<string, string>>,
): boolean {
  if (!when) return true;
  const decider = questions.find(({ variable }) => variable === when.variable);
  const others = questions.filter((one) => one !== decider);
  if (decider && !isAsked(decider, others, variables)) return false;
  return when.is.includes(variables[when.variable] || (decider?.default ?? ''));
}

/** Credentials that the user already has on this machine. */
export interface FoundAccount {
  /** Such as `Profile "work"`. */
  label: string;
  /** Where it was found: a path, or `the environment`. */
  source: string;
  /** The answers that choosing it fills in. */
  variables: Record<string, string>;
}

/** The outcome of Test connection. A refusal is thrown instead. */
export type ConnectionResult =
  | { status: 'connected'; identity: string }
  /** No credential was sent. Setting `variable` to `value` trusts the server. */
  | { status: 'untrusted'; variable: string; value: string; subject: string; issuer: string; expires: string };

/** The keys that `kubeadmCluster` applies by itself. */
export const KUBEADM_KEYS = ['kubernetes', 'registries', 'proxy', 'authorities', 'patches'] as const;
export const CLUSTER_KEYS = [...KUBEADM_KEYS, 'tags', 'apiAllowedRanges'] as const;
export type ClusterKey = (typeof CLUSTER_KEYS)[number];

/** What a pool may say of its own machines. */
export interface PoolKeys {
  /** The variable that the key stands for. Its question gives the default, the choices and the checks. */
  machineType?: string;
  diskGiB?: string;
  /** `variable` names one zone for all workers, where the platform has such a question. */
  zones?: { variable?: string };
  spot?: true;
  /** The other variables that a pool may set, such as that of the image. */
  variables?: readonly string[];
}

/** The optional keys of the answers that a platform honours. Every other is refused by name. */
export interface Honours {
  keys?: readonly ClusterKey[];
  pool?: PoolKeys;
}

export interface PlatformInfo {
  id: string;
  title: string;
  summary: string;
  /** A few short facts for the platform's card. */
  highlights: string[];
  /** What the faces must know of its capabilities. With `hosts`, the answers list the user's own servers. */
  can: Partial<Record<'account' | 'templates' | 'machines' | 'hosts', true>>;
  /** A platform with machines also takes any other version that Cluster API supports. */
  kubernetesVersions: string[];
  /** The worker counts on offer. None means any count. */
  workerChoices: { workers: number; label: string; help: string }[];
  questions: Question[];
  honours?: Honours;
  defaults: Omit<Answers, 'name'>;
}

export function withDefaults(answers: Answers, { questions }: Pick<PlatformInfo, 'questions'>): Answers {
  const defaults = questions.flatMap((one) =>
    one.default === undefined || !isAsked(one, questions, answers.variables)
      ? []
      : [[one.variable, one.default] as const],
  );
  return { ...answers, variables: { ...Object.fromEntries(defaults), ...answers.variables } };
}

/** A question as a platform writes it. By default it has no placeholder and is not advanced. */
export type WrittenQuestion = Omit<Question, 'placeholder' | 'advanced'> & Partial<Question>;

export function bySection(sections: Partial<Record<Section, WrittenQuestion[]>>): Question[] {
  return SECTIONS.flatMap((section) =>
    (sections[section] ?? []).map((question) => ({ placeholder: '', advanced: false, section, ...question })),
  );
}

export function accountQuestions(info: PlatformInfo | undefined): Question[] {
  return info?.questions.filter(({ section }) => section === 'account') ?? [];
}

/** The answers that these variables, such as the environment's, hold for the questions. */
export function answersIn(
  variables: Record<string, string | undefined>,
  questions: Question[],
): Record<string, string> {
  return withoutEmpty(Object.fromEntries(questions.map(({ variable }) => [variable, variables[variable]])));
}
