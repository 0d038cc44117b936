import { expect, test } from 'vitest';
import { parsePodSpec } from '../../../agent/podspec/parse.ts';
import { objectsOf } from '../../../agent/workload/objects.ts';
import { claimNamer } from '../../../shared/node/juju/claims.ts';
import { podInitContainer } from '../../../shared/node/juju/injection.ts';
import { LEGACY_LABELS } from '../../../shared/node/juju/labels.ts';
import { agentConf, applicationRecord, charmInfo } from '../../support/models/workloads.ts';

const MAIN = { name: 'main', image: 'nginx', ports: [{ containerPort: 80 }] };

function made(more: object, { charm = charmInfo(), conf = {}, record = {} } = {}): Record<string, any> {
  const spec = parsePodSpec(JSON.stringify({ version: 3, containers: [MAIN], ...more }), undefined, {
    charm,
    trust: true,
  });
  const blueprint = {
    conf: agentConf('web', 'demo', conf),
    application: applicationRecord('web', charm, record),
    spec,
  };
  const objects = objectsOf(
    blueprint,
    podInitContainer('example.test/jujud-operator:1.0.0'),
    claimNamer(blueprint.application),
  );
  return Object.fromEntries(
    JSON.parse(JSON.stringify(objects)).map((one: any) => [`${one.kind}/${one.metadata.name}`, one]),
  );
}

test("an image's password goes into a pull secret, and nowhere else", () => {
  const imageDetails = { imagePath: 'registry.example.test:5000/a/b:1', username: 'me', password: 'hunter2' };
  const objects = made(
    { containers: [{ name: 'main', imageDetails }] },
    { conf: { pullSecret: 'juju-image-pull-secret' } },
  );
  const { auths } = JSON.parse(atob(objects['Secret/web-main-secret'].data['.dockerconfigjson']));
  expect(auths).toEqual({
    'registry.example.test:5000': { username: 'me', password: 'hunter2', auth: btoa('me:hunter2') },
  });
  expect(objects['Deployment/web'].spec.template.spec.imagePullSecrets).toEqual([
    { name: 'web-main-secret' },
    { name: 'juju-image-pull-secret' },
  ]);
  expect(JSON.stringify(objects)).not.toContain('hunter2');
});

test("a volume has the user's size and class, or else the charm's size", () => {
  const charm = charmInfo({}, { storage: { data: { minimumSize: '1G' }, logs: { minimumSize: '5M' } } });
  const objects = made({}, { charm, record: { storage: { data: { size: '3Gi', storageClass: 'fast' } } } });
  const sized = (storage: string) => ({ accessModes: ['ReadWriteOnce'], resources: { requests: { storage } } });
  expect(objects['PersistentVolumeClaim/web-data-b929e50d'].spec).toEqual({
    ...sized('3Gi'),
    storageClassName: 'fast',
  });
  expect(objects['PersistentVolumeClaim/web-logs-034de70c'].spec).toEqual(sized('5Mi'));
});

test('every source of a variable', () => {
  const envConfig = {
    A: { resource: { 'container-name': 'main', resource: 'limits.cpu', divisor: '1m' } },
    B: { secret: { name: 's', key: 'k', optional: true } },
    C: { 'config-map': { name: 'c', key: 'k' } },
    D: { 'config-map': { name: 'c' } },
  };
  expect(
    made({ containers: [{ ...MAIN, envConfig }] })['Deployment/web'].spec.template.spec.containers[0],
  ).toMatchObject({
    env: [
      { name: 'A', valueFrom: { resourceFieldRef: { containerName: 'main', resource: 'limits.cpu', divisor: '1m' } } },
      { name: 'B', valueFrom: { secretKeyRef: { name: 's', key: 'k', optional: true } } },
      { name: 'C', valueFrom: { configMapKeyRef: { name: 'c', key: 'k' } } },
    ],
    envFrom: [{ configMapRef: { name: 'c' } }],
  });
});

test("the Service follows the charm's metadata and the spec", () => {
  const typeOf = (more: object, service: any = 'cluster') =>
    made(more, { charm: charmInfo({ service }) })['Service/web']?.spec.type;
  expect([typeOf({}), typeOf({}, 'loadbalancer'), typeOf({}, 'omit'), typeOf({ omitServiceFrontend: true })]).toEqual([
    'ClusterIP',
    'LoadBalancer',
    undefined,
    undefined,
  ]);
  expect(typeOf({ kubernetesResources: { services: [{ name: 'web', spec: { type: 'NodePort' } }] } })).toBe('NodePort');
  expect(() => typeOf({}, 'external')).toThrow('kubernetes-service-externalname');
});

test("a legacy model gets legacy labels, which a spec's own cannot displace", () => {
  const kubernetesResources = { pod: { labels: { 'juju-app': 'other' } } };
  const { spec } = made({ kubernetesResources }, { conf: { labels: LEGACY_LABELS } })['Deployment/web'];
  expect([spec.selector.matchLabels, spec.template.metadata.labels['juju-app']]).toEqual([
    { 'juju-app': 'web' },
    'web',
  ]);
});

test('pods are replaced for a new secret or a refreshed charm, and not for a new scale', () => {
  const template = (password: string, record = {}) =>
    made({ kubernetesResources: { secrets: [{ name: 's', stringData: { password } }] } }, { record })['Deployment/web']
      .spec.template;
  expect(template('a', { scale: 5 })).toEqual(template('a'));
  expect(template('b')).not.toEqual(template('a'));
  expect(template('a', { charm: { info: charmInfo(), modifiedVersion: 1 } })).not.toEqual(template('a'));
});

test('two objects of one name are refused', () => {
  const containers = [{ ...MAIN, volumeConfig: [{ name: 'v', mountPath: '/v', files: [] }] }];
  expect(() => made({ containers, configmaps: { 'web-v-config': {} } })).toThrow(
    'makes ConfigMap "web-v-config" twice',
  );
});
