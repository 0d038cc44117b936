// Deploys and upgrades in one model, with a charm of each layout. What a run leaves is compared with an undisturbed one.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, onTestFailed, test } from 'vitest';
import { agentImage, LOCAL_REPOSITORY } from '../../shared/common/models/agent-image.ts';
import { RECORD_KEY } from '../../shared/common/models/records.ts';
import { loadAgentVersion } from '../support/models/agent-images.ts';
import { writeCharm } from '../support/models/charms.ts';
import { TestModel } from '../support/models/model.ts';
import { type Dice, runsOf } from './dice.ts';
import { strike, type Timeline, timelineOf } from './killer.ts';
import { ownTemporaryFolder, strayFiles } from './leftovers.ts';

const PATIENT = { timeout: 90_000, interval: 1000 };
const VERSIONS = ['9.1.0', '9.4.0'];
const LAYOUTS = ['sidecar', 'podspec'] as const;
type Layout = (typeof LAYOUTS)[number];

const COMMON = `peers: {ring: {interface: ring}}
resources: {image: {type: oci-image, upstream-source: "localhost/slipway/toolbox:latest"}}
`;
const METADATA: Record<Layout, string> = {
  sidecar: `containers: {box: {resource: image, mounts: [{storage: data, location: /mnt}]}}
storage: {data: {type: filesystem}}`,
  podspec: 'series: [kubernetes]',
};
const SET_POD_SPEC = `pod-spec-set <<END
version: 3
containers:
  - {name: main, image: "localhost/slipway/toolbox:latest", command: [sh, -c, 'trap exit TERM; sleep 9999 & wait']}
END`;

/** Its status tells whether its configuration and its state have lasted, and whether it was installed twice. */
const dispatch = (layout: Layout) => `#!/bin/sh
set -e
case $JUJU_DISPATCH_PATH in
hooks/install) state-set "installs=$(state-get installs)I" ;;
hooks/config-changed)
${layout === 'podspec' ? SET_POD_SPEC : ''}
status-set active "$(config-get word) $(state-get installs)" ;;
esac
`;

const model = new TestModel();
const { home } = model;
const temporary = ownTemporaryFolder(home);
afterAll(() => model[Symbol.asyncDispose]());

function once<Key, Value>(make: (key: Key) => Promise<Value>) {
  const made = new Map<Key, Promise<Value>>();
  return (key: Key) => made.get(key) ?? made.set(key, make(key)).get(key)!;
}

const modelAdded = once<void, void>(() => model.create());
const versionLoaded = once((version: string) => loadAgentVersion(home, version));

function deploy(layout: Layout, name: string) {
  const charm = writeCharm(home.file(layout), {
    'metadata.yaml': `name: ${layout}\n${COMMON}${METADATA[layout]}\n`,
    'config.yaml': 'options: {word: {type: string}}\n',
    dispatch: dispatch(layout),
  });
  return model.start('deploy', charm, name, '--config', 'word=kept', '--timeout', '4m');
}

function upgrade(name: string, version: string) {
  const where = ['-m', model.name, '--cluster', 'demo', '--timeout', '4m'];
  return home.start('--json', 'operator', 'upgrade', name, '--to', version, '--force', ...where);
}

/** Without what differs by design: a relation's id, the end of a Deployment's pod's name and a podspec unit's number. */
async function objectsOf(name: string) {
  const objects = await model.objectsOf(name);
  return objects.map((one) => one.replace(/relation-\d+/, 'relation').replace(/-\w{6,10}-\w{5}$/, '')).toSorted();
}

async function expectWhole(name: string, objects: string[]) {
  await expect.poll(() => objectsOf(name), PATIENT).toEqual(objects);
  const record = (await model.get('secret', `${name}.application`)).data[RECORD_KEY];
  expect(JSON.parse(atob(record))).toMatchObject({ revision: 1, life: 'alive', config: { word: 'kept' } });
  expect((await model.status(`${name}.unit-0`)).workload).toMatchObject({ status: 'active', message: 'kept I' });
}

async function removeWhateverIsThere(name: string) {
  const { result } = await model.start('remove', name, '--yes', '--destroy-storage', '--timeout', '4m').done;
  if (result.error?.code !== 'no-such-application') expect(result).toMatchObject({ ok: true });
  await expect.poll(() => objectsOf(name), PATIENT).toEqual([]);
}

interface Undisturbed {
  timeline: Timeline;
  objects: string[];
}

/** Deploys the application that the layout's upgrades then work on. */
const firstDeploy = once(async (layout: Layout): Promise<Undisturbed> => {
  const timeline = await timelineOf(deploy(layout, `old-${layout}`));
  return { timeline, objects: await objectsOf(`old-${layout}`) };
});

const firstUpgrade = once(async (layout: Layout): Promise<Undisturbed> => {
  const { objects } = await firstDeploy(layout);
  for (const version of VERSIONS) await versionLoaded(version);
  return { timeline: await timelineOf(upgrade(`old-${layout}`, VERSIONS[0])), objects };
});

async function killDeploy(dice: Dice, layout: Layout) {
  const name = `new-${layout}`;
  const { timeline, objects } = await firstDeploy(layout);
  onTestFailed(
    async () => void (await model.start('remove', name, '--yes', '--destroy-storage', '--force').done),
    300_000,
  );
  await strike(() => removeWhateverIsThere(name).then(() => deploy(layout, name)), timeline, dice);
  if (dice.fraction('give up') >= 0.4) {
    await timelineOf(deploy(layout, name));
    await expectWhole(name, objects.map((one) => one.replace('old-', 'new-')).toSorted());
  }
  await removeWhateverIsThere(name);
}

async function killUpgrade(dice: Dice, layout: Layout) {
  const name = `old-${layout}`;
  const { timeline, objects } = await firstUpgrade(layout);
  let [from, to] = VERSIONS;
  const start = async () => {
    from = (await model.status(name)).agentVersion;
    to = VERSIONS.find((version) => version !== from)!;
    return upgrade(name, to);
  };
  await strike(start, timeline, dice);
  const wanted = dice.fraction('give up') < 0.25 ? from : to;
  await timelineOf(upgrade(name, wanted));

  const pods = (await model.get('pods')).items.filter(
    ({ metadata }: any) => metadata.name.startsWith(name) && !metadata.deletionTimestamp,
  );
  const agents = pods
    .flatMap(({ spec }: any) => spec.initContainers.map(({ image }: any) => image))
    .filter((image: string) => image.includes('jujud-operator'));
  expect(agents).toEqual(Array(layout === 'sidecar' ? 1 : 2).fill(agentImage(LOCAL_REPOSITORY, wanted)));
  expect((await model.status(name)).agentVersion).toBe(wanted);
  await expectWhole(name, objects);
}

describe('after a kill, the same command or its undoing finishes', () => {
  for (const dice of runsOf('deploy', 'upgrade')) {
    test(dice.title, async () => {
      await modelAdded();
      await (dice.operation === 'deploy' ? killDeploy : killUpgrade)(dice, dice.pick('layout', LAYOUTS));
      const models = join(home.path, 'models');
      const own = readdirSync(models).find((folder) => folder.startsWith(model.name))!;
      expect([...strayFiles(join(models, own)), ...readdirSync(temporary)]).toEqual([]);
    });
  }
});
