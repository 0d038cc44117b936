// A template's variables as a form.
import { type Answers, CLUSTERCTL_NAMES, type Shape } from '../../../shared/common/answers.ts';
import type { Question } from '../../../shared/common/platforms.ts';
import { CLUSTER_NAMESPACE } from '../../../shared/node/kube/cluster-api.ts';
import { plainValue } from './kube-yaml.ts';
import type { Template } from './read.ts';
import type { TemplateVariable } from './syntax.ts';

/** The variables that clusterctl takes from its flags, and the answers that they come from here. */
export const ANSWER_OF_VARIABLE: ReadonlyMap<string, 'name' | keyof Shape> = new Map(
  Object.entries({ name: 'CLUSTER_NAME', ...CLUSTERCTL_NAMES }).map(([key, variable]) => [
    variable,
    key as 'name' | keyof Shape,
  ]),
);

export function suppliedVariables(answers: Answers): Record<string, string> {
  const supplied = [...ANSWER_OF_VARIABLE].map(([variable, key]) => [variable, String(answers[key])] as const);
  return { ...Object.fromEntries(supplied), NAMESPACE: CLUSTER_NAMESPACE };
}

const SECRET_NAME = /PASSW|PASSPHRASE|SECRET|TOKEN|CREDENTIAL|(?:API|PRIVATE|ACCESS)_?KEY/i;
const POINTS_AT_ONE = /_(?:NAME|NAMESPACE|ID|REF|KIND|TYPE|FILE|PATH|URL|TTL)$/i;
const IMAGE_NAME = /IMAGE(?:_ID|_NAME)?$|_AMI(?:_ID)?$/;
const CAPITALS = /^(?:aws|gcp|ibm|ssh|id|ip|dns|cidr|ami|vpc|vip|vm|cpu|cni|ccm|cpi|csi|api|url|tls|ca|os|k8s|b64)$/;

function labelOf(name: string): string {
  const words = name.toLowerCase().split('_').filter(Boolean);
  const label = words.map((word) => (CAPITALS.test(word) ? word.toUpperCase() : word)).join(' ');
  return label.replace(/./u, (first) => first.toUpperCase()) || name;
}

function looksSecret({ name, default: fallback }: TemplateVariable, { onlyInSecrets }: Template): boolean {
  if (fallback !== undefined && typeof plainValue(fallback) !== 'string') return false;
  if (SECRET_NAME.test(name) && !POINTS_AT_ONE.test(name)) return true;
  return onlyInSecrets.has(name) && /^(?:""|'')?$/.test(fallback ?? '');
}

/** A variable that one of the `known` questions asks for keeps that question's words, list and secrecy. */
export function questionsOf(template: Template, known: readonly Question[] = []): Question[] {
  const asked = template.variables.filter(({ name }) => name !== 'NAMESPACE' && !ANSWER_OF_VARIABLE.has(name));
  const alone = new Set(Array.from(template.text.matchAll(/^ *\$\{(\w+)[^\n}]*\} *$/gm), ([, name]) => name));
  return asked.map((variable): Question => {
    const { name, required } = variable;
    const own = known.find((question) => question.variable === name);
    const secret = own ? own.secret : looksSecret(variable, template);
    // The template's default is for it to apply: it may hold quotes, or another variable.
    const fallback = required ? own?.default : undefined;
    return {
      variable: name,
      label: own?.label ?? labelOf(name),
      help: own?.help ?? `The template's \${${name}}.`,
      placeholder: (!secret && variable.default) || '',
      section: 'template',
      advanced: !required,
      required: required && fallback === undefined,
      ...(fallback !== undefined && { default: fallback }),
      ...(secret && { secret }),
      ...(own?.kind === 'pick' && { kind: own.kind, dependsOn: own.dependsOn }),
      ...((own ? own.kind === 'lines' : alone.has(name)) && { kind: 'lines' }),
      ...(own?.choices && { choices: own.choices }),
      ...((own ? own.perVersion : IMAGE_NAME.test(name)) && { perVersion: true }),
    };
  });
}
