// A secret appears in nothing that Slipway shows or saves before a cluster exists.
import { describe, expect, test } from 'vitest';
import { readDraft } from '../../../electron/engine/answers/answers-file.ts';
import { MASK } from '../../../shared/common/masking.ts';
import { previewAnswers } from '../../../electron/engine/answers/preview.ts';
import { resolveDraft } from '../../../electron/engine/answers/resolve.ts';
import { serverCertificate } from '../../../electron/engine/platforms/cloud/http.ts';
import { PLATFORMS } from '../../../electron/engine/platforms/index.ts';
import { formsOf } from '../../support/clouds/canary.ts';
import { TestHome } from '../../support/home.ts';
import { startRecordingProxy } from '../../support/recording-proxy.ts';
import { PASSWORD, SIGN_INS, type SignIn } from './sign-ins.ts';

const CARELESS_TEMPLATE = `apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: \${CLUSTER_NAME}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: careless
data:
  account: \${VSPHERE_PASSWORD}
  own: \${REGISTRY_TOKEN}
`;

/** Every call ends at a server on loopback that refuses it, and repeats the secret, plain and in base64. */
async function workstation({ platform, variables, secrets, canary, refusal }: SignIn) {
  const words = `Refused ${canary} and ${Buffer.from(`me:${canary}`).toString('base64')} here`;
  const home = new TestHome();
  const proxy = home.afterwards.use(await startRecordingProxy(() => ({ status: 400, body: refusal?.(words) })));
  const { certificate } = await serverCertificate(new URL(proxy.origin), { signal: new AbortController().signal });
  // No account of whoever runs the tests.
  for (const name of Object.keys(home.env)) if (!/^(PATH$|SLIPWAY_)/.test(name)) delete home.env[name];
  Object.assign(home.env, proxy.env, { HOME: home.folder, SLIPWAY_KEYCHAIN: 'off', AWS_EC2_METADATA_DISABLED: 'true' });

  const open = variables({ origin: proxy.origin, thumbprint: certificate.fingerprint256 }, home);
  const hidden = secrets(proxy.origin);
  const forms = [PASSWORD, canary, ...Object.values(hidden)].flatMap(formsOf);
  return {
    home,
    hidden,
    answersFile: (more: object, top = {}, fileName = 'given.json') =>
      home.file(fileName, JSON.stringify({ name: 'demo', platform, ...top, variables: { ...open, ...more } })),
    expectNoCanary: (shown: unknown) => {
      const text = JSON.stringify(shown);
      expect(
        forms.filter((form) => text.includes(form)),
        `in ${text.slice(0, 2000)}`,
      ).toEqual([]);
    },
    [Symbol.asyncDispose]: () => home[Symbol.asyncDispose](),
  };
}

describe.each(PLATFORMS.map(({ info }) => info).filter(({ can }) => !can.hosts))('$id', ({ id, questions, can }) => {
  const signIns = SIGN_INS.filter(({ platform }) => platform === id);

  test('has a canary for each of its secrets', () => {
    expect(signIns).not.toEqual([]);
    const covered = new Set(signIns.flatMap(({ secrets }) => Object.keys(secrets(''))));
    expect(covered).toEqual(new Set(questions.filter(({ secret }) => secret).map(({ variable }) => variable)));
  });

  test.each(signIns)('with $way, the preview, the saved file and a refusal hold none', async (signIn) => {
    await using station = await workstation(signIn);
    const { home, hidden, answersFile, expectNoCanary } = station;
    const preview = await previewAnswers(await resolveDraft(await readDraft(answersFile(hidden)), {}));
    expectNoCanary(preview);

    Object.assign(home.env, { PASSWORD, ...hidden });
    const saved = home.file('saved.yaml', preview.answersFile);
    const outcome = await home.run(
      '--json',
      'cluster',
      'create',
      '-f',
      saved,
      ...(can.account ? [] : ['--set', 'workers=9']),
    );
    expectNoCanary(outcome);
    expect(outcome.result.error.message).toContain(can.account ? `Refused ${MASK} and ${MASK} here` : 'one node');
    expect(home.clusterNames()).toEqual([]);
  });

  test('dry runs and bad input show none, whether it comes from a file, --set or the environment', async () => {
    await using station = await workstation(signIns.at(-1)!);
    const { home, hidden, answersFile, expectNoCanary } = station;
    const dryRun = (...args: string[]) => home.run('cluster', 'create', '--dry-run', '-f', ...args);
    const [withSecrets, without] = [answersFile(hidden), answersFile({}, {}, 'without.json')];
    const mistakes = Object.entries({ ...hidden, PASWORD: PASSWORD }).map(
      ([name, value]) => `--set=${name}=${value}\x07`,
    );
    const early = [dryRun(withSecrets), dryRun(without, ...mistakes)];
    Object.assign(home.env, { PASSWORD, ...hidden });
    const [text, mistaken, json] = await Promise.all([...early, dryRun(without, '--json')]);
    expectNoCanary([text, mistaken, json]);

    expect(text).toMatchObject({ code: 0, stdout: expect.stringContaining('\nkind: Cluster\n') });
    for (const name of Object.keys(hidden)) expect(text.stderr).toContain(`${name} is a secret`);
    expect(json.result.manifests.at(-1)).toMatchObject({ kind: 'Cluster', metadata: { name: 'demo' } });
    expect(mistaken).toMatchObject({ code: 2, stderr: expect.stringContaining('has no variable "PASWORD"') });
  });
});

test("a user's template that puts secrets outside a Secret is masked too", async () => {
  await using station = await workstation(SIGN_INS.find(({ platform }) => platform === 'vsphere')!);
  const { home, hidden, answersFile, expectNoCanary } = station;
  delete home.env.KUBERNETES_VERSION;
  const template = home.file('template.yaml', CARELESS_TEMPLATE);
  const file = answersFile({ ...hidden, REGISTRY_TOKEN: PASSWORD.slice(-20) + 'x' }, { template });
  const [preview, json, nameless] = await Promise.all([
    previewAnswers(await resolveDraft(await readDraft(file), {})),
    home.run('--json', 'cluster', 'create', '-f', file, '--dry-run'),
    home.run('cluster', 'create', '-f', file, '--dry-run', '--set', PASSWORD),
  ]);
  expectNoCanary([preview, json, nameless]);
  expect(preview.answersFile + preview.command.split('\n')[1]).not.toContain('REGISTRY_TOKEN');
  expect(json.result.manifests).toContainEqual(expect.objectContaining({ data: { account: MASK, own: MASK } }));
  expect(nameless.code).toBe(2);
});
