// Objects in the shape that a real Juju gives them. Juju's own images cannot be had offline, and its agent needs a
// controller, so these run a shell script under the names of Juju's images.
import { toolboxImages } from '../../../electron/engine/components/recipes/images.ts';
import { assembleImage, layerOf, withFolders } from '../../../electron/engine/components/install/oci-archive.ts';
import { IMAGES } from '../../../electron/engine/components/pins.ts';
import type { TestHome } from '../home.ts';
import { loadIntoDemo } from './agent-images.ts';

/** With a port, which a retag must keep. Nothing listens there, so an image that is not loaded fails to pull at once. */
const JUJU_REPOSITORY = 'localhost:5999/jujusolutions';
export const jujuImage = (version: string) => `${JUJU_REPOSITORY}/jujud-operator:${version}`;
export const JUJU_BASE = `${JUJU_REPOSITORY}/charm-base:ubuntu-20.04`;
export const IDLE = ['sh', '-c', 'trap exit TERM; sleep 9999 & wait'];
/** This version's agent exits at once. */
export const CRASHING_JUJU = '3.9.9';

const D = '/var/lib/juju';
const MODEL_UUID = '7c1d2f7e-41b8-4a5e-8a57-0c6f3d9b2e11';

export async function loadJujuImages(home: TestHome, versions: string[]) {
  const toolbox = (await toolboxImages(new AbortController().signal)).find(({ name }) => name === IMAGES.toolbox)!;
  const agents = versions.map((version) => {
    const run = version === CRASHING_JUJU ? 'echo cannot start; exit 3' : `echo "jujud ${version} $1"; ${IDLE[2]}`;
    const contents = `#!/bin/sh\n[ "$1" = help ] && exit\n${run}\n`;
    const layer = withFolders([{ type: 'file', path: 'opt/jujud', mode: 0o755, contents }]);
    return { ...toolbox, name: jujuImage(version), layers: [...toolbox.layers, layer] };
  });
  const images = [...agents, { ...toolbox, name: JUJU_BASE }];
  await loadIntoDemo(
    home,
    images.map(({ name, layers, config }) => assembleImage(name, layers.map(layerOf), config)),
  );
}

function shell(from: string, last: string) {
  const script = `export JUJU_DATA_DIR=${D}\nexport JUJU_TOOLS_DIR=$JUJU_DATA_DIR/tools\nmkdir -p $JUJU_TOOLS_DIR\ncp ${from}/jujud $JUJU_TOOLS_DIR/jujud\n${last}\n`;
  return { imagePullPolicy: 'IfNotPresent', workingDir: D, command: ['/bin/sh'], args: ['-c', script] };
}

export interface JujuModel {
  name: string;
  version: string;
  /** Legacy labels, and legacy names for its applications. */
  legacy?: boolean;
}

function controller(model: JujuModel, kind: string, name: string, selector: object, pod: object, more: object = {}) {
  const annotations = { [model.legacy ? 'juju-version' : 'juju.is/version']: model.version };
  const labels = { ...selector, ...(!model.legacy && { 'app.kubernetes.io/managed-by': 'juju' }) };
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata: { name, namespace: model.name, labels, annotations },
    spec: {
      selector: { matchLabels: selector },
      template: { metadata: { labels: selector, annotations }, spec: { terminationGracePeriodSeconds: 1, ...pod } },
      ...more,
    },
  };
}

export function jujuModel(model: JujuModel) {
  const { name, version, legacy } = model;
  const selector = legacy
    ? { 'juju-modeloperator': 'modeloperator' }
    : { 'operator.juju.is/name': 'modeloperator', 'operator.juju.is/target': 'model' };
  const start = shell('/opt', `exec $JUJU_TOOLS_DIR/jujud model --model-uuid=${MODEL_UUID}`);
  return [
    {
      apiVersion: 'v1',
      kind: 'Namespace',
      metadata: { name, labels: { [legacy ? 'juju-model' : 'model.juju.is/name']: name } },
    },
    controller(model, 'Deployment', 'modeloperator', selector, {
      containers: [{ name: 'juju-operator', image: jujuImage(version), ...start }],
    }),
  ];
}

export function jujuOperator(
  model: JujuModel,
  app: string,
  { oldLayout = false, replicas = 1, image = jujuImage(model.version) } = {},
) {
  const name = model.legacy ? `juju-operator-${app}` : `${app}-operator`;
  const selector = model.legacy
    ? { 'juju-operator': app }
    : { 'operator.juju.is/name': app, 'operator.juju.is/target': 'application' };
  const run = `exec $JUJU_TOOLS_DIR/jujud caasoperator --application-name=${app} --debug`;
  const volumeMounts = [{ name: 'juju-bins', mountPath: '/opt/juju' }];
  const copy = { command: ['/bin/sh'], args: ['-c', 'cp /opt/jujud /opt/juju/jujud'] };
  const pod = oldLayout
    ? { containers: [{ name: 'juju-operator', image, ...shell('/opt', run) }] }
    : {
        initContainers: [{ name: 'juju-init', image, imagePullPolicy: 'IfNotPresent', ...copy, volumeMounts }],
        containers: [{ name: 'juju-operator', image: JUJU_BASE, ...shell('/opt/juju', run), volumeMounts }],
        volumes: [{ name: 'juju-bins', emptyDir: {} }],
      };
  const statefulSet = controller(model, 'StatefulSet', name, selector, pod, {
    replicas,
    podManagementPolicy: 'Parallel',
  });
  const data = { [`${app}-agent.conf`]: `tag: application-${app}\n`, 'operator.yaml': 'cert: none\n' };
  return [
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: { ...statefulSet.metadata, name: `${name}-config` }, data },
    statefulSet,
  ];
}

export function jujuWorkload(model: JujuModel, app: string, kind: string, more: object = {}) {
  const data = { name: 'juju-data-dir', mountPath: D };
  const wait = `if $JUJU_TOOLS_DIR/jujud help commands | grep -q caas-unit-init; then exec $JUJU_TOOLS_DIR/jujud caas-unit-init --debug --wait; fi`;
  const volumeMounts = [data, { ...data, mountPath: '/usr/bin/juju-exec', subPath: 'tools/jujud' }];
  const pod = {
    initContainers: [
      { name: 'juju-pod-init', image: jujuImage(model.version), ...shell('/opt', wait), volumeMounts: [data] },
    ],
    containers: [{ name: app, image: IMAGES.toolbox, imagePullPolicy: 'Never', command: IDLE, volumeMounts }],
    volumes: [{ name: data.name, emptyDir: {} }],
  };
  const selector = { [model.legacy ? 'juju-app' : 'app.kubernetes.io/name']: app };
  return controller(model, kind, model.legacy ? `juju-${app}` : app, selector, pod, more);
}
