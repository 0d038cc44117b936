import type { FieldProblem } from '../../../shared/common/answers.ts';
import { ownValue } from '../../../shared/common/maps.ts';
import { refuseProblems } from '../../../shared/common/errors.ts';
import type { Manifest } from '../../../shared/node/kube/objects.ts';
import { evaluate, type Values } from './evaluate.ts';
import { fill } from './fill.ts';
import { objectsOf } from './objects.ts';
import { ANSWER_OF_VARIABLE } from './questions.ts';
import type { Template } from './read.ts';

const NEVER_A_NUMBER = /(?:PASSWORD|PASSPHRASE|_SECRET|API_?KEY)$/i;

// clusterctl's own list. It gives every other kind a namespace, which the server drops where it does not belong.
const CLUSTER_WIDE = new Set(
  `Namespace Node PersistentVolume PodSecurityPolicy CertificateSigningRequest ClusterRoleBinding ClusterRole
   VolumeAttachment StorageClass CSIDriver CSINode ValidatingWebhookConfiguration MutatingWebhookConfiguration
   CustomResourceDefinition PriorityClass RuntimeClass`.split(/\s+/),
);

function fieldOf(variable: string): string {
  return ANSWER_OF_VARIABLE.get(variable) ?? `variables.${variable}`;
}

/** Throws one error for all the variables that are missing, or whose values cannot arrive as they are. */
export function render({ parts, variables }: Template, values: Values, secrets: readonly string[] = []): Manifest[] {
  const missing = variables.filter(({ name, required }) => required && ownValue(values, name) === undefined);
  refuseProblems(missing.map(({ name }) => ({ field: fieldOf(name), message: `The template needs ${name}.` })));
  const filled = fill(evaluate(parts, values), (name) => secrets.includes(name) || NEVER_A_NUMBER.test(name));
  const problems = new Map<string, FieldProblem>();
  for (const { variable, line, problem } of filled.refused.toReversed()) {
    const message = `This value cannot arrive as it is: line ${line} of the template ${problem}. Change the value or that line.`;
    problems.set(variable, { field: fieldOf(variable), message });
  }
  refuseProblems([...problems.values()].reverse());
  return objectsOf(filled);
}

/** Moves an object as clusterctl's `--target-namespace` does. */
export function intoNamespace(object: Manifest, namespace: string): Manifest {
  const { kind, metadata, subjects } = object;
  if (kind === 'Namespace') return { ...object, metadata: { ...metadata, name: namespace } };
  const moved = CLUSTER_WIDE.has(kind) ? object : { ...object, metadata: { ...metadata, namespace } };
  if (!/^(?:Cluster)?RoleBinding$/.test(kind) || !Array.isArray(subjects)) return moved;
  const bound = subjects as ({ namespace?: string } | null)[];
  return { ...moved, subjects: bound.map((subject) => (subject?.namespace ? { ...subject, namespace } : subject)) };
}
