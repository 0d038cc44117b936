import { readFileSync } from 'node:fs';
import { ListInstanceProfilesCommand } from '@aws-sdk/client-iam';
import { stringify } from 'yaml';
import { componentFile } from '../../electron/engine/components/index.ts';
import { DEFAULT_NODE_VERSION, KUBERNETES_VERSION } from '../../electron/engine/components/pins.ts';
import { serverCertificate } from '../../electron/engine/platforms/cloud/http.ts';
import { PLATFORMS } from '../../electron/engine/platforms/index.ts';
import { SIGN_INS } from '../integration/clouds/sign-ins.ts';
import { formsOf } from '../support/clouds/canary.ts';
import { REGION, startMoto } from '../support/clouds/moto.ts';
import { startRecordingProxy } from '../support/recording-proxy.ts';
import { startVcsim } from '../support/clouds/vcsim.ts';
import { expect, test } from './fixtures.ts';
import { DeleteDialog } from './pages/delete-dialog.ts';
import { RUN_LIMIT } from './pages/run-page.ts';

const answersFile = (platform: string, variables: object) =>
  stringify({ version: 1, name: 'tour', platform, variables });

test('every cloud’s pages lead to a review, and no secret reaches the page', async ({ workstation, openWindow }) => {
  test.setTimeout(600_000);
  // It stands for every cloud, and refuses every sign-in.
  await using proxy = await startRecordingProxy();
  const { certificate } = await serverCertificate(new URL(proxy.origin), { signal: new AbortController().signal });
  const server = { origin: proxy.origin, thumbprint: certificate.fingerprint256 };
  const clouds = PLATFORMS.filter(({ account }) => account).map(({ info }) => ({
    ...info,
    signIn: SIGN_INS.find(({ platform }) => platform === info.id)!,
  }));
  workstation.forgetOwner(Object.assign({}, proxy.env, ...clouds.map(({ signIn }) => signIn.secrets(proxy.origin))));
  const window = await openWindow();
  const { wizard, page } = window;
  await window.home.newCluster();
  await expect(page.getByRole('radio')).toHaveCount(10);

  for (const { id, title, signIn } of clouds) {
    await test.step(title, async () => {
      // The pages are made of the same fields, and axe is slow.
      const look = (name: string) => window[id === 'aws' ? 'expectAccessible' : 'capture'](`${id}-${name}`);
      const expectNoSecret = async () => {
        const values = await page.locator('input, textarea').evaluateAll((all: any[]) => all.map(({ value }) => value));
        const everything = [await page.content(), await window.webStorage(), ...values].join();
        expect(formsOf(signIn.canary).filter((form) => everything.includes(form))).toEqual([]);
      };
      await wizard.choose(title);
      await wizard.continueTo('Account');
      await expect(wizard.heading('Account')).toContainText(title);
      await window.willPick(workstation.file('tour.yaml', answersFile(id, signIn.variables(server, workstation))));
      await window.button('Load answers').click();
      await expect.poll(() => window.webStorage()).toContain('tour');

      const before = proxy.requests.length;
      await wizard.continueButton.click();
      await expect(wizard.alert).toContainText('could not connect');
      expect(proxy.requests.length).toBeGreaterThan(before);
      await expectNoSecret();
      await look('account');

      await window.button('Go on without connecting').click();
      await expect(wizard.field('Name')).toHaveValue('tour');
      await look('details');
      await wizard.continueTo('Checks');
      await window.button('Review without creating').click();
      await expect(wizard.section('What is created').getByRole('row').nth(1)).toBeVisible();
      await expect(wizard.manifests).toContainText('kind: KubeadmControlPlane');
      await expect(window.button('Create cluster')).toBeDisabled();
      await expectNoSecret();
      await look('review');
      await window.button('Platform').click();
    });
  }
});

test('an AWS profile is found, and the missing IAM roles are made on request', async ({ workstation, openWindow }) => {
  await using moto = await startMoto();
  await using proxy = await startRecordingProxy();
  const { accessKeyId, secretAccessKey } = moto.key;
  const credentials = `[work]\naws_access_key_id = ${accessKeyId}\naws_secret_access_key = ${secretAccessKey}\n`;
  workstation.forgetOwner({
    ...proxy.env,
    no_proxy: '127.0.0.1',
    NO_PROXY: '127.0.0.1',
    AWS_SHARED_CREDENTIALS_FILE: workstation.file('credentials', credentials),
    AWS_ENDPOINT_URL: moto.endpoint,
  });
  const profiles = async () => (await moto.iam.send(new ListInstanceProfilesCommand())).InstanceProfiles;
  const window = await openWindow();
  const wizard = await window.home.newCluster();
  await wizard.choose('Amazon Web Services');
  await wizard.continueTo('Account');
  await window.button(/^Use Profile "work"/).click();
  await expect(wizard.field('Profile')).toHaveValue('work');
  await window.expectAccessible('aws-found');
  await wizard.continueTo('Details');
  await wizard.field('Name').fill('fleet');
  await wizard.picker('Region').pressSequentially('eu-w');
  await expect(window.page.getByRole('option', { name: REGION })).toBeVisible();
  await expect(window.page.getByRole('option').filter({ hasNotText: 'eu-w' })).toHaveCount(0);
  await window.capture('aws-regions');
  await window.page.getByRole('option', { name: REGION }).click();
  await wizard.continueTo('Checks');

  const repair = window.button(/^Create /);
  await expect(repair).toBeVisible(RUN_LIMIT);
  await expect(wizard.continueButton).toBeDisabled();
  await window.expectAccessible('aws-checks');
  await repair.click();
  const dialog = window.dialog(/^Create /);
  await expect(dialog.dialog).toContainText('nodes.cluster-api-provider-aws');
  await window.expectAccessible('aws-repair');
  expect(await profiles()).toEqual([]);
  await dialog.press('Create them');
  await expect(wizard.continueButton).toBeEnabled(RUN_LIMIT);
  expect(await profiles()).not.toEqual([]);

  // No version was named, so it is the newest that has an image. One that is named stays.
  await window.button('Details').click();
  await expect(wizard.picker('Kubernetes version')).toHaveValue(KUBERNETES_VERSION);
  await wizard.toggleAdvanced('Network');
  await window.capture('aws-version');
  await wizard.pick('Kubernetes version', DEFAULT_NODE_VERSION);
  await wizard.continueTo('Checks');
  await window.button('Review without creating').click();
  await expect(wizard.manifests).toContainText(`version: ${DEFAULT_NODE_VERSION}`);
  expect(proxy.tunnels).toEqual([]);
});

const templateFor = (server: string) => `
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: \${CLUSTER_NAME}
spec:
  infrastructureRef: { apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereCluster, name: "\${CLUSTER_NAME}" }
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: VSphereCluster
metadata:
  name: \${CLUSTER_NAME}
spec:
  server: ${server}
  thumbprint: \${VSPHERE_TLS_THUMBPRINT}
  identityRef:
    kind: \${IDENTITY_KIND}
    name: \${CLUSTER_NAME}
---
apiVersion: v1
kind: Secret
metadata:
  name: extra
stringData:
  token: "\${REGISTRY_TOKEN}"
`;

test('a template becomes a form, a refusal lands on its field, and the provider’s error on top', async ({
  workstation,
  openWindow,
}) => {
  await using vcsim = await startVcsim();
  const { VSPHERE_SERVER, VSPHERE_USERNAME, VSPHERE_TLS_THUMBPRINT } = vcsim.variables;
  workstation.forgetOwner({ VSPHERE_SERVER, VSPHERE_USERNAME, VSPHERE_TLS_THUMBPRINT });
  const window = await openWindow();
  const wizard = await window.home.newCluster();
  await wizard.choose('VMware vSphere');
  await wizard.continueTo('Account');
  await window.button(/^Use /).click();
  await wizard.field('Password').fill(vcsim.password);
  await wizard.choose('Ask each time');
  await wizard.continueTo('Details');
  await wizard.field('Name').fill('mine');

  await window.willPick(workstation.file('broken.yaml', 'kind: ${UNCLOSED'));
  await window.button('Choose Template').click();
  await expect(wizard.field('Template')).toHaveAccessibleDescription(/broken\.yaml/);
  // The template builds in another vCenter, which has gone away.
  const gone = await startVcsim();
  await gone[Symbol.asyncDispose]();
  await window.willPick(workstation.file('template.yaml', templateFor(gone.server)));
  await window.button('Choose Template').click();
  const [kind, token] = [wizard.field(/identity.kind/i), wizard.field(/registry.token/i)];
  await expect(token).toHaveAttribute('type', 'password');
  await expect(wizard.picker('Datacenter')).toBeHidden();
  await wizard.continueButton.click();
  await expect(kind).toBeFocused();
  await expect(token).toHaveAttribute('aria-invalid', 'true');

  await kind.fill('Banana');
  await token.fill('t0ken-of-the-registry');
  expect(await window.webStorage()).not.toContain('t0ken');
  const workers = wizard.field('Workers');
  await workers.fill('4');
  await wizard.continueButton.click();
  await expect(workers).toHaveAccessibleDescription(/The template ignores the number of workers \(4\)/);
  await window.capture('count-ignored');
  await workers.fill('2');
  await wizard.continueTo('Checks');
  await expect(window.page.getByText(/^Not checked\. The template builds in/)).toBeVisible();
  await window.capture('name-not-checked');
  await wizard.continueTo('Review');
  await expect(
    window.page
      .getByRole('term')
      .filter({ hasText: /^Workers$/ })
      .locator('+ dd'),
  ).toHaveText('0');
  await wizard.create();
  await expect(kind).toHaveAccessibleDescription(/Banana/, RUN_LIMIT);
  await expect(kind).toBeFocused();
  await window.expectAccessible('dry-run-refused');
  await expect.poll(() => workstation.clusterNames()).toEqual([]);

  await kind.fill('Secret');
  await expect(kind).not.toHaveAttribute('aria-invalid');
  await wizard.continueTo('Checks');
  await wizard.continueTo('Review');
  await expect(wizard.manifests).toContainText('name: extra');
  await expect(wizard.manifests).not.toContainText('t0ken');

  const run = await wizard.create();
  await expect(run.failure).toContainText(/The provider reports a problem.*refused/, RUN_LIMIT);
  await window.expectAccessible('provider-trouble');
  await run.cancelButton.click();
  await run.expectOutcome('Creating mine was cancelled');
  await expect(window.page.getByText('may cost money')).toBeVisible();
  await window.capture('cloud-cancelled');

  await window.button('Delete').click();
  await new DeleteDialog(window.page, 'mine').confirm();
  const secrets = window.dialog('Secrets for mine');
  await expect(secrets.field('Password')).toBeFocused();
  await window.page.keyboard.type(vcsim.password);
  await secrets.field('Registry token').fill('t0ken-of-the-registry');
  await window.expectAccessible('template-secrets');
  await secrets.press('Continue');
  await expect(window.title).toHaveText('Deleting mine');
});

test('a provider is added and removed, and Nutanix takes its controller', async ({ workstation, openWindow }) => {
  workstation.forgetOwner();
  const window = await openWindow();
  const wizard = await window.home.newCluster();
  // Any real manager will do, since none is started.
  const manager = await componentFile('vsphere', 'bin/vsphere');
  const components = workstation.file(
    'components.yaml',
    readFileSync(await componentFile('vsphere', 'components.yaml')),
  );

  await wizard.choose('Nutanix');
  await expect(wizard.radio('Nutanix')).toHaveAccessibleName(/Needs its controller/);
  await window.expectAccessible('platform-nutanix');
  await window.willPick(manager);
  await window.button('Choose the controller').click();
  await expect(window.button('Replace the controller')).toBeVisible();

  await window.button('Add a provider').click();
  const dialog = window.dialog('Add a provider');
  await dialog.field('Name').fill('homegrown');
  await window.willPick(components);
  await dialog.press('Choose Manager program');
  await dialog.press('Choose Components file');
  await dialog.press('Add provider');
  await expect(dialog.alert).toContainText('does not run here as a manager');
  await window.expectAccessible('add-provider');
  await window.willPick(manager);
  await dialog.press('Choose Manager program');
  await dialog.press('Add provider');
  await expect(wizard.radio('homegrown')).toBeChecked(RUN_LIMIT);
  await window.capture('platform-added');

  await window.button('Remove provider').dblclick();
  const question = window.dialog('Remove homegrown?');
  await expect(question.dialog).toContainText('deletes its copies');
  await window.capture('remove-provider');
  await question.press('Remove provider');
  await expect(wizard.radio('homegrown')).toBeHidden();
  await expect(wizard.continueButton).toBeDisabled();
});
