import { isDeepStrictEqual } from 'node:util';
import type { FieldProblem } from '../../../shared/common/answers.ts';
import { isCluster, isClusterClass } from '../../../shared/node/kube/cluster-api.ts';
import type { KubeObject, Manifest } from '../../../shared/node/kube/objects.ts';
import type { Values } from './evaluate.ts';
import { readAlone } from './kube-yaml.ts';
import { valueAt } from './objects.ts';

export interface Pool {
  name?: string;
  replicas?: number;
}

/** v1beta1 names the class in `class`, and v1beta2 in `classRef`. */
export interface Topology {
  class?: string;
  classRef?: { name?: string };
  version?: string;
  controlPlane?: Pool;
  workers?: { machineDeployments?: Pool[]; machinePools?: Pool[] };
}

export function topologyIn(objects: readonly KubeObject[]): Topology | undefined {
  return (objects.find(isCluster) as { spec?: { topology?: Topology } } | undefined)?.spec?.topology;
}

export function missingClass(objects: readonly KubeObject[]): string | undefined {
  const topology = topologyIn(objects);
  const name = topology?.classRef?.name ?? topology?.class;
  return objects.some((object) => isClusterClass(object) && object.metadata.name === name) ? undefined : name;
}

const MARK = 'slipwaymark';
const ACTION = /\{\{-?\s*(.*?)\s*-?\}\}/g;
const CONTROL = /^(?:if|else|end|range|with)\b/;

function templatesIn(value: unknown): string[] {
  if (typeof value !== 'object' || !value) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    key === 'template' && typeof inner === 'string' ? [inner] : templatesIn(inner),
  );
}

function withText(data: unknown, value: string): unknown {
  if (Array.isArray(data)) return data.map((item) => withText(item, value));
  if (typeof data !== 'object' || !data) return String(data).replaceAll(MARK, () => value);
  return Object.fromEntries(Object.entries(data).map(([key, item]) => [withText(key, value), withText(item, value)]));
}

function corrupts(template: string, action: string, value: string): boolean {
  const pasted = (text: string): unknown =>
    readAlone(template.replaceAll(ACTION, (_, one: string) => (one === action ? text : CONTROL.test(one) ? '' : 'x')));
  const meant = pasted(MARK);
  return meant !== undefined && !isDeepStrictEqual(withText(meant, value), withText(pasted(value), value));
}

/**
 * A ClusterClass's patches paste the Cluster's variables into YAML a second time, in core and after any dry run.
 * Looks at each plain `{{ .name }}`. A value that is itself YAML, of several lines or in brackets, is left to the class.
 */
export function patchProblems(objects: readonly Manifest[], values: Values): FieldProblem[] {
  const variables = valueAt(topologyIn(objects), ['variables']);
  const patches = valueAt(objects.find(isClusterClass), ['spec', 'patches']);
  const problems = new Map<string, FieldProblem>();
  for (const template of templatesIn(patches)) {
    for (const [written, action = ''] of template.matchAll(ACTION)) {
      const [, name = '', ...path] = /^(?:\.\w+)+$/.test(action) ? action.split('.') : [];
      const value = valueAt(variables, [name, 'value', ...path]);
      if (typeof value !== 'string' || /^[[{]|\n/.test(value) || !corrupts(template, action, value)) continue;
      for (const [variable, given] of Object.entries(values)) {
        if (!given || !value.includes(given) || !corrupts(template, action, given)) continue;
        const message = `This value cannot arrive as it is: the ClusterClass pastes it into YAML at ${written}. Change the value or that patch.`;
        problems.set(variable, { field: `variables.${variable}`, message });
      }
    }
  }
  return [...problems.values()];
}
