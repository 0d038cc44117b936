// Takes a provider that has no emulator as far as its first call, through the command line and a recording proxy.
import { constants, type KeyObject, verify } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, vi } from 'vitest';
import type { Answers } from '../../../shared/common/answers.ts';
import type { Kube } from '../../../shared/node/kube/client.ts';
import { connectWithKubeconfig } from '../../../shared/node/kube/load-kubeconfig.ts';
import { platformNamed } from '../../../electron/engine/platforms/index.ts';
import { watchForCanary } from './canary.ts';
import { deliveredBy } from './delivered.ts';
import { succeeded } from '../command.ts';
import { type Kubectl, TestHome } from '../home.ts';
import { descendantsOf, listenersOf } from '../processes.ts';
import { type Recorded, type RecordingProxy, type Responder, startRecordingProxy } from '../recording-proxy.ts';

export const PATIENT = { timeout: 200_000, interval: 500 };
export const NAME = 'trial';
const CLUSTER_API = ['cluster-api', 'kubeadm-bootstrap', 'kubeadm-control-plane'];

type Variables = Record<string, string>;

export const isFromSlipway = ({ headers }: Recorded) => headers['user-agent'] === 'slipway';
export const formOf = ({ body }: Recorded) => Object.fromEntries(new URLSearchParams(body));
export const hostsOf = ({ requests }: RecordingProxy) => [...new Set(requests.map(({ url }) => url.host))].toSorted();

/** The header and claims of a JSON Web Token, if that key signed it. */
export function verifiedToken(token: string | undefined, key: KeyObject) {
  const [header = '', claims = '', signature = ''] = (token ?? '').split('.');
  // Microsoft's Go library signs with PS256.
  const isPss = Buffer.from(header, 'base64url').includes('"PS256"');
  const scheme = { key, padding: isPss ? constants.RSA_PKCS1_PSS_PADDING : constants.RSA_PKCS1_PADDING };
  if (!verify('sha256', Buffer.from(`${header}.${claims}`), scheme, Buffer.from(signature, 'base64url')))
    return undefined;
  return Object.assign({}, ...[header, claims].map((part) => JSON.parse(Buffer.from(part, 'base64url').toString())));
}

export function answersFor(platform: string, variables: Variables): Answers {
  return { ...platformNamed(platform).info.defaults, name: NAME, kubernetesVersion: 'v1.34.3', variables };
}

/** A recording proxy for the calls that this process makes, until the test ends. */
export async function proxyHere(respond: Responder) {
  const proxy = await startRecordingProxy(respond);
  for (const [name, value] of Object.entries(proxy.env)) vi.stubEnv(name, value);
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await proxy[Symbol.asyncDispose]();
  });
  return proxy;
}

/** A home whose commands see the proxy and `variables`, and none of the cloud settings of whoever runs the tests. */
export function homeBehind(proxy: RecordingProxy, variables: Variables = {}) {
  const home = new TestHome();
  for (const name of Object.keys(home.env))
    if (/^(AZURE_(?!CONFIG_DIR)|GCP|GOOGLE|IBM|IC_|BASE64_|CLUSTER_IDENTITY)/.test(name)) delete home.env[name];
  Object.assign(home.env, proxy.env, variables);
  return home;
}

const listenersBelow = (pid: number) => listenersOf(descendantsOf(pid));

/** `started` gives, for each manager, a kind whose controller must have its caches filled. */
export async function expectHealthyBareSystem(platform: string, started: Record<string, string>) {
  await using proxy = await startRecordingProxy();
  await using home = homeBehind(proxy);
  const system = home.start('--json', 'system', 'run', '--platform', platform, '--verbose');
  await system.until(({ type }) => type === 'ready');
  // A manager that lacks a CRD is healthy too, for a while, but never starts its workers.
  for (const [manager, kind] of Object.entries(started)) {
    await system.until(
      ({ source, text }) => source === manager && /Starting workers/.test(text) && text.includes(kind),
    );
  }

  const reports = system.events.filter(({ type }) => type === 'process').map((event) => event.process);
  const latest = Object.fromEntries(reports.map((report) => [report.name, report]));
  const listeners = listenersBelow(system.pid);
  for (const name of [...CLUSTER_API, ...Object.keys(started)]) {
    expect(latest[name]).toMatchObject({ state: 'healthy', restarts: 0 });
    await expect
      .poll(() => listenersBelow(system.pid).filter(({ owner }) => owner === latest[name].pid), PATIENT)
      .toHaveLength(2);
  }
  expect(
    [...listeners, ...listenersBelow(system.pid)].filter(({ address }) => !address.startsWith('127.0.0.1:')),
  ).toEqual([]);
  expect([proxy.tunnels, proxy.requests]).toEqual([[], []]);
  expect((await system.signal('SIGINT')).code).toBe(130);
  expect(home.processes()).toEqual([]);
}

/** Providers check more of a machine than of its template, and no machine is made before the infrastructure is. */
async function expectMachinesAccepted(kubectl: Kubectl, kube: Kube, kind: string) {
  const templates = (await kubectl.json('get', `${kind}Template`)).items;
  // The workers have one for each of their zones.
  expect(templates.length).toBeGreaterThanOrEqual(2);
  for (const { apiVersion, metadata, spec } of templates) {
    const labels = { 'cluster.x-k8s.io/cluster-name': NAME };
    const machine = {
      apiVersion,
      kind,
      metadata: { name: metadata.name, namespace: metadata.namespace, labels },
      spec: spec.template.spec,
    };
    await kube.apply(machine, undefined, { dryRun: true });
  }
}

/** What the create would deliver once the cluster answered. */
async function addonsOf(home: TestHome): Promise<any[]> {
  const { answers } = JSON.parse(readFileSync(home.inCluster(NAME, 'cluster.json'), 'utf8'));
  const platform = platformNamed(answers.platform);
  const secrets = platform.info.questions.filter(({ secret, variable }) => secret && home.env[variable]);
  const variables = Object.fromEntries(secrets.map(({ variable }) => [variable, home.env[variable]]));
  const discovered = await platform.account?.discover?.(answers.variables, home.env);
  return deliveredBy(platform, { ...answers, variables: { ...discovered, ...answers.variables, ...variables } });
}

export interface Trial {
  home: TestHome;
  platform: string;
  /** Such as `GCPMachine`. */
  machineKind: string;
  /** An answers file, in place of the name and the platform. */
  file?: string;
  secrets: string[];
  /** The words with which the proxy refuses the controller. */
  refusal: string;
}

/** Creates until the cloud's refusal is on top, lets `inspect` look, interrupts, and searches for the secrets. */
export async function createUntilRefused(
  { home, platform, file, machineKind, secrets, refusal }: Trial,
  inspect: (found: { kubectl: Kubectl; addons: any[] }) => Promise<void> | void,
) {
  using canary = watchForCanary(...secrets);
  const create = ['cluster', 'create', ...(file ? ['-f', file] : [NAME, '--platform', platform])];
  const preview = succeeded(await home.run(...create, '--dry-run'));
  const run = home.start('--json', ...create, '--secrets', 'file');
  await run.until(({ type, trouble }) => type === 'trouble' && trouble?.message.includes(refusal));

  const kubeconfig = home.inCluster(NAME, 'system', 'tmp', 'kubeconfig');
  const [kubectl, kube] = [home.kubectl(kubeconfig), await connectWithKubeconfig(kubeconfig)];
  await expectMachinesAccepted(kubectl, kube, machineKind);
  const addons = await addonsOf(home);
  expect(addons).toContainEqual(
    expect.objectContaining({ kind: 'DaemonSet', metadata: expect.objectContaining({ name: 'calico-node' }) }),
  );
  await inspect({ kubectl, addons });
  const notSecrets = await kubectl('get', 'configmaps,events,cluster-api', '--all-namespaces', '-o', 'json');

  const { code, stdout, stderr } = await run.signal('SIGINT');
  expect(code).toBe(130);
  expect(readFileSync(home.inCluster(NAME, 'logs', 'slipway.log'), 'utf8')).toContain(refusal);
  const texts = [preview.stdout, preview.stderr, stdout, stderr, notSecrets];
  expect(await canary.findings({ home, texts })).toEqual([]);
}

export async function expectDeleted(home: TestHome) {
  await home.ok('cluster', 'delete', NAME, '--yes');
  expect([home.clusterNames(), home.processes()]).toEqual([[], []]);
}

export function podIn(addons: any[], name: string) {
  return addons.find(({ spec, metadata }) => metadata.name === name && spec?.template).spec.template.spec;
}
