// The names of models, applications, units and their objects, and the paths inside their pods.
import { InputError } from '../errors.ts';

export const DATA_DIR = '/var/lib/juju';
export const TOOLS_DIR = `${DATA_DIR}/tools`;
export const AGENTS_DIR = `${DATA_DIR}/agents`;
export const TEMPLATE_AGENT_CONF = 'template-agent.conf';
export const OPERATOR_INFO_FILE = 'operator.yaml';

export const MODEL_OPERATOR = 'modeloperator';
export const MODEL_OPERATOR_PORT = 17_071;
export const MODEL_EXEC = 'model-exec';
export const OPERATOR_PORT = 30_666;
export const OPERATOR_CONTAINER = 'juju-operator';
export const OPERATOR_INIT_CONTAINER = 'juju-init';
export const POD_INIT_CONTAINER = 'juju-pod-init';
export const PULL_SECRET = 'juju-image-pull-secret';

const MAX_MODEL_NAME = 63;
/** A StatefulSet's name must leave room in a label for its revision hash, and ours ends in `-operator`. */
const MAX_APPLICATION_NAME = 43;

export const agentDir = (tag: string): string => `${AGENTS_DIR}/${tag}`;
export const modelTag = (uuid: string): string => `model-${uuid}`;
export const applicationTag = (application: string): string => `application-${application}`;
export const unitName = (application: string, number: number): string => `${application}/${number}`;
/** `web/0` gives `unit-web-0`. */
export const unitTag = (unit: string): string => `unit-${unit.replace('/', '-')}`;
export const applicationOf = (unit: string): string => unit.replace(/\/.*/, '');
export const unitNumber = (unit: string): number => Number(unit.slice(unit.indexOf('/') + 1));

export function operatorName(application: string, legacyNames = false): string {
  return legacyNames ? `juju-operator-${application}` : `${application}-operator`;
}

export function workloadName(application: string, legacyNames = false): string {
  return legacyNames ? `juju-${application}` : application;
}

export const agentConfKey = (name: string): string => `${name}-agent.conf`;
/** The Service that gives each pod of a StatefulSet a name. */
export const endpointsName = (application: string): string => `${application}-endpoints`;
export const webhookName = (model: string): string => `juju-model-admission-${model}`;
export const modelOperatorHost = (model: string): string => `${MODEL_OPERATOR}.${model}.svc`;

export function modelNameProblem(name: string): string | undefined {
  if (name.length > MAX_MODEL_NAME) return `Use at most ${MAX_MODEL_NAME} characters.`;
  if (/^[a-z\d]([a-z\d-]*[a-z\d])?$/.test(name)) return undefined;
  return 'Use lower-case letters, digits and hyphens, with no hyphen first or last.';
}

export function applicationNameProblem(name: string): string | undefined {
  if (name.length > MAX_APPLICATION_NAME) return `Use at most ${MAX_APPLICATION_NAME} characters.`;
  if (name === MODEL_OPERATOR || name === MODEL_EXEC) return 'The model itself uses that name.';
  // A part of digits alone would make a unit's tag ambiguous.
  if (/^[a-z][a-z\d]*(-\d*[a-z][a-z\d]*)*$/.test(name)) return undefined;
  return 'Use lower-case letters, digits and hyphens. Start with a letter, and have a letter in every part.';
}

export function unitNameProblem(name: string): string | undefined {
  if (!/^[^/]+\/(0|[1-9]\d{0,8})$/.test(name)) return 'Give an application and a number, such as web/0.';
  return applicationNameProblem(applicationOf(name));
}

const PROBLEMS = { model: modelNameProblem, application: applicationNameProblem, unit: unitNameProblem };

export function checkName(kind: keyof typeof PROBLEMS, name: string): void {
  const remedy = PROBLEMS[kind](name);
  if (remedy) throw new InputError('invalid-name', `${JSON.stringify(name)} is not a valid ${kind} name.`, { remedy });
}
