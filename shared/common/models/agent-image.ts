// Slipway's own images, and the scripts that start what is in them.
import { shellWord } from '../shell.ts';
import { DATA_DIR, TOOLS_DIR, unitNumber } from './names.ts';

/** The agent image's tag. A release that changes the agent must raise it, or an upgrade finds nothing to replace. */
export const AGENT_VERSION = '0.2.0';
export const LOCAL_REPOSITORY = 'localhost/slipway';
/** There is a base image for each, oldest first. */
export const PYTHONS = ['3.8', '3.10', '3.12'] as const;
export type Python = (typeof PYTHONS)[number];
/** For a charm that names no base. */
export const BASE_PYTHON = '3.12' satisfies Python;
/** The Juju whose behaviour charms can count on. */
export const JUJU_VERSION = '3.6.0';

/** Holds `jujud`, `pebble` and AGENT_FOLDER. */
export const IMAGE_BINS = '/opt';
/** Where `juju-init` leaves a copy of both for the container that runs the base image. */
export const OPERATOR_BINS = '/opt/juju';
/** Node, the agent's bundle and its version. */
export const AGENT_FOLDER = 'slipway-agent';
/** The copy that every start script makes. */
export const JUJUD = `${TOOLS_DIR}/jujud`;

/** Where a unit's agent meets the callers of its actions and commands, in the pod that runs its hooks. */
export function taskSocket(unit: string, dataDir: string = DATA_DIR): string {
  return `${dataDir}/tasks-${unitNumber(unit)}.socket`;
}

export function agentImage(repository: string, version: string = AGENT_VERSION): string {
  return `${repository}/jujud-operator:${version}`;
}

export function baseImage(repository: string, python: Python = BASE_PYTHON): string {
  return `${repository}/charm-base:python-${python}`;
}

/** Which of Slipway's base images in `repository` this is, if any. */
export function pythonOfImage(image: string, repository: string): Python | undefined {
  return PYTHONS.find((python) => image === baseImage(repository, python));
}

// Every script below is the argument of `/bin/sh -c`.

function startScript(bins: string, lastLines: string): string {
  return `set -e
export JUJU_DATA_DIR=${DATA_DIR}
export JUJU_TOOLS_DIR=${TOOLS_DIR}
mkdir -p $JUJU_TOOLS_DIR
cp -f ${bins}/jujud $JUJU_TOOLS_DIR/jujud
${lastLines}
`;
}

export function modelStartScript(modelUuid: string): string {
  return startScript(IMAGE_BINS, `exec $JUJU_TOOLS_DIR/jujud model ${shellWord(`--model-uuid=${modelUuid}`)}`);
}

/** `bins` is IMAGE_BINS for the old layout, in which the operator's container runs the agent image itself. */
export function operatorStartScript(application: string, bins: string = OPERATOR_BINS): string {
  const name = shellWord(`--application-name=${application}`);
  return startScript(bins, `exec $JUJU_TOOLS_DIR/jujud caasoperator ${name} --debug`);
}

/** For `juju-init`. A real Juju's image has no AGENT_FOLDER. */
export const OPERATOR_INIT_SCRIPT = `set -e
cp -f ${IMAGE_BINS}/jujud ${OPERATOR_BINS}/jujud
rm -rf ${OPERATOR_BINS}/${AGENT_FOLDER}
if [ -d ${IMAGE_BINS}/${AGENT_FOLDER} ]; then cp -R ${IMAGE_BINS}/${AGENT_FOLDER} ${OPERATOR_BINS}/; fi
`;

/** For `juju-pod-init`. */
export const UNIT_INIT_SCRIPT = startScript(
  IMAGE_BINS,
  `case "$($JUJU_TOOLS_DIR/jujud help commands)" in
  *caas-unit-init*) exec $JUJU_TOOLS_DIR/jujud caas-unit-init --debug --wait ;;
esac`,
);

/** Each is a link to `jujud` in a unit's tools folder. agent/jujud/commands.go has the same list. */
export const HOOK_COMMANDS = [
  'action-fail',
  'action-get',
  'action-log',
  'action-set',
  'add-metric',
  'application-version-set',
  'close-port',
  'config-get',
  'credential-get',
  'goal-state',
  'is-leader',
  'juju-log',
  'juju-reboot',
  'k8s-raw-get',
  'k8s-raw-set',
  'k8s-spec-get',
  'k8s-spec-set',
  'leader-get',
  'leader-set',
  'network-get',
  'open-port',
  'opened-ports',
  'payload-register',
  'payload-status-set',
  'payload-unregister',
  'pod-spec-get',
  'pod-spec-set',
  'relation-get',
  'relation-ids',
  'relation-list',
  'relation-model-get',
  'relation-set',
  'resource-get',
  'secret-add',
  'secret-get',
  'secret-grant',
  'secret-ids',
  'secret-info-get',
  'secret-remove',
  'secret-revoke',
  'secret-set',
  'state-delete',
  'state-get',
  'state-set',
  'status-get',
  'status-set',
  'storage-add',
  'storage-get',
  'storage-list',
  'unit-get',
] as const;
export type HookCommandName = (typeof HOOK_COMMANDS)[number];
