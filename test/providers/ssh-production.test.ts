import { execFile } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import * as http from 'node:http';
import * as https from 'node:https';
import { type AddressInfo, connect } from 'node:net';
import { promisify } from 'node:util';
import { SignJWT } from 'jose/jwt/sign';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createCa, issue } from '../../electron/engine/system/certificates.ts';
import { imageSource } from '../support/image-archives.ts';
import { labObstacle } from '../support/machines/lab.ts';
import { SshCluster } from '../support/machines/ssh-cluster.ts';
import { startRegistry } from '../support/models/registry.ts';
import { runPod, toolboxPod } from '../support/pods.ts';

/** It is off by default in every version. */
const GATE = 'CPUManagerPolicyAlphaOptions';
/** No DNS knows these, so the first is reached only by its mirror and the others only through the proxy. */
const [MIRRORED, PROXIED, ISSUER] = ['mirrored.example.test', 'proxied.example.test', 'login.example.test'];

describe.skipIf(labObstacle())('one host with arguments, a mirror, a proxy, an authority and a patch', () => {
  let cluster: SshCluster;
  let answers: Record<string, unknown>;
  const signer = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const tunnelled = new Set<string>();

  async function listen(server: http.Server) {
    await once(server.listen(0, cluster.lab.ip(2)), 'listening');
    cluster.home.afterwards.defer(() => void server.close().closeAllConnections());
    return (server.address() as AddressInfo).port;
  }

  /** Returns its port. */
  async function startImages(authority) {
    const { home, lab } = cluster;
    const { cert, key } = await issue(authority, { name: 'registry', hosts: [lab.ip(2), PROXIED] });
    const tls = { certificate: home.file('tls.crt', cert), key: home.file('tls.key', key) };
    const { host } = home.afterwards.use(await startRegistry(home.file(''), { tls, auth: {}, address: lab.ip(2) }));
    const archive = imageSource(home.file(''))('oci-archive', 'hello');
    const places = [`oci-archive:${archive}`, `docker://${host}/team/hello:1`];
    await promisify(execFile)('skopeo', ['copy', '--insecure-policy', '--dest-tls-verify=false', ...places]);
    return Number(host.split(':')[1]);
  }

  async function startIssuer(authority) {
    const described = {
      issuer: `https://${ISSUER}`,
      jwks_uri: `https://${ISSUER}/keys`,
      keys: [signer.publicKey.export({ format: 'jwk' })],
    };
    const server = https.createServer(await issue(authority, { name: 'login', hosts: [ISSUER] }), (_, response) =>
      response.setHeader('content-type', 'application/json').end(JSON.stringify(described)),
    );
    return listen(server);
  }

  function startProxy(ports: Record<string, number>) {
    const server = http.createServer().on('connect', ({ url }, client) => {
      tunnelled.add(url!);
      if (!ports[url!]) return void client.end('HTTP/1.1 403 Forbidden\r\n\r\n');
      const onward = connect(ports[url!], cluster.lab.ip(2), () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
      client.on('error', () => onward.destroy()).pipe(onward);
      onward.on('error', () => client.destroy()).pipe(client);
    });
    return listen(server);
  }

  beforeAll(async () => {
    cluster = await SshCluster.onMachines(1);
    const { home, lab } = cluster;
    const [ofImages, ofLogin] = await Promise.all([createCa('images'), createCa('login')]);
    const [images, login] = await Promise.all([startImages(ofImages), startIssuer(ofLogin)]);
    const proxy = await startProxy({ [`${PROXIED}:443`]: images, [`${ISSUER}:443`]: login });
    const files = [{ path: '/etc/motd.d/team', content: 'Ours\n' }];
    answers = {
      kubernetes: {
        featureGates: { [GATE]: true },
        apiServerArgs: {
          'oidc-issuer-url': `https://${ISSUER}`,
          'oidc-client-id': 'slipway',
          'oidc-username-prefix': '$$ #1: ',
          'oidc-ca-file': home.file('login.pem', ofLogin.cert),
        },
        kubeletArgs: { 'max-pods': '77' },
      },
      registries: { [MIRRORED]: { mirror: `https://${lab.ip(2)}:${images}` } },
      proxy: { https: `http://${lab.ip(2)}:${proxy}` },
      authorities: [home.file('images.pem', ofImages.cert)],
      patches: [{ kind: 'KubeadmControlPlane', patch: { spec: { kubeadmConfigSpec: { files } } } }],
    };
  });
  afterAll(() => cluster?.[Symbol.asyncDispose]());

  test('a patch that the API server refuses is named, and leaves nothing', async () => {
    const patches = [{ kind: 'KubeadmControlPlane', patch: { spec: { kubeadmConfigSpec: { verbosity: 'loud' } } } }];
    const { code, result } = await cluster.startCreate({ patches }).done;
    expect([code, JSON.stringify(result)]).toEqual([2, expect.stringContaining('"field":"patches.0.patch"')]);
    expect(await cluster.summary()).toBeUndefined();
  });

  test('has its arguments, its gate and its patch in effect', async ({ onTestFailed }) => {
    onTestFailed(cluster.explain);
    await cluster.create(answers);
    const raw = (path: string) => cluster.kubectl('get', '--raw', path);
    expect(await raw('/metrics')).toMatch(new RegExp(`^kubernetes_feature_enabled\\{name="${GATE}".* 1$`, 'm'));
    expect(JSON.parse(await raw('/api/v1/nodes/host1/proxy/configz')).kubeletconfig).toMatchObject({
      maxPods: 77,
      featureGates: { [GATE]: true, KubeletInUserNamespace: true },
    });
    expect(await cluster.lab.machines[0].run('cat /etc/motd.d/team')).toBe('Ours\n');
  });

  test('signs a user in with OIDC, from an issuer behind the proxy', async () => {
    const token = await new SignJWT({ iss: `https://${ISSUER}`, aud: 'slipway', sub: 'ada' })
      .setProtectedHeader({ alg: 'RS256' })
      .setExpirationTime('10m')
      .sign(signer.privateKey);
    const review = { apiVersion: 'authentication.k8s.io/v1', kind: 'TokenReview', spec: { token } };
    const file = cluster.home.file('review.json', JSON.stringify(review));
    const { status } = await cluster.kubectl.json('create', '--validate=false', '-f', file);
    expect(status).toMatchObject({ authenticated: true, user: { username: '$$ #1: ada' } });
  });

  test('pulls from the mirror and through the proxy, which sees nothing of the cluster’s own', async () => {
    for (const [name, host] of Object.entries({ mirrored: MIRRORED, proxied: PROXIED })) {
      const image = `${host}/team/hello:1`;
      const container = { image, imagePullPolicy: 'Always', command: ['/busybox', 'sleep', '999'] };
      await runPod(cluster.kubectl, toolboxPod(name, '', container));
    }
    const [host] = cluster.lab.machines;
    expect(await host.run('systemctl show kubelet -p Environment')).toContain(`NO_PROXY=${host.ip},localhost,`);
    expect([...tunnelled].sort()).toEqual([`${ISSUER}:443`, `${PROXIED}:443`]);
  });

  test('is deleted without the files that its answers name, and leaves the host as it was', async () => {
    for (const name of ['images.pem', 'login.pem']) rmSync(cluster.home.file(name));
    await cluster.ok('delete', '--destroy-storage');
    expect(await cluster.leftovers()).toEqual([]);
  });
});
