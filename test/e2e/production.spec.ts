import { readFileSync } from 'node:fs';
import { parse, stringify } from 'yaml';
import { SIGN_INS } from '../integration/clouds/sign-ins.ts';
import { startRecordingProxy } from '../support/recording-proxy.ts';
import { expect, test } from './fixtures.ts';

test('the production keys are loaded, changed, kept through a reload, reviewed and saved', async ({
  workstation,
  openWindow,
}) => {
  // It stands for AWS, and refuses every sign-in.
  await using proxy = await startRecordingProxy();
  const signIn = SIGN_INS.find(({ platform }) => platform === 'aws')!;
  workstation.forgetOwner({ ...proxy.env, ...signIn.secrets(proxy.origin) });
  const variables = signIn.variables({ origin: proxy.origin, thumbprint: '' }, workstation);
  const web = { name: 'web', size: 2, machineType: 'm6i.large', zones: ['eu-west-1a'], labels: { tier: 'web' } };
  const keys = {
    apiAllowedRanges: ['203.0.113.0/24'],
    tags: { team: 'shop' },
    kubernetes: {
      featureGates: { ImageVolume: false },
      apiServerArgs: { 'oidc-client-id': 'shop', 'oidc-ca-file': proxy.caFile },
      kubeletArgs: { 'max-pods': '60' },
    },
    proxy: { https: 'http://proxy.example.test:3128', noProxy: ['.example.test'] },
    authorities: [proxy.caFile],
    registries: { 'docker.io': { mirror: 'https://mirror.example.test' } },
    patches: [{ kind: 'Cluster', patch: { metadata: { labels: { team: 'shop' } } } }],
  };
  const window = await openWindow();
  const { page } = window;
  const wizard = await window.home.newCluster();
  const group = (name: string) => page.getByRole('group', { name, exact: true });
  async function look(screen: string, ...titles: string[]) {
    for (const [index, title] of titles.entries()) {
      await page.getByText(title, { exact: true }).evaluate((heading) => heading.scrollIntoView());
      await window.capture(`production-${screen}-${index + 1}`);
    }
  }
  const parts = ['Pools of workers', 'Production settings', 'Feature gates', 'Patches'];
  const answers = { version: 1, name: 'shop', platform: 'aws', pools: [web], ...keys, variables };
  await window.willPick(workstation.file('shop.yaml', stringify(answers)));
  await window.button('Load answers').click();
  await expect(wizard.heading('Account')).toBeVisible();
  await wizard.continueButton.click();
  await window.button('Go on without connecting').click();
  await look('loaded', ...parts);

  await window.button('Add a pool').dblclick();
  await expect(wizard.field('Name of pool 2')).toBeFocused();
  await wizard.field('Name of pool 2').fill('batch');
  await group('pool 2').getByText('Spot machines').click();
  await window.button('Add a tag').click();
  const mistakes = [
    ['pool 2', 'Disk of pool 2 in GiB', '1.5', 'whole number', '100'],
    ['pool 2', 'Taints', 'batch', 'NoSchedule', 'batch=true:NoSchedule'],
    ['tag 2', 'Key of tag 2', 'team', 'An earlier row', 'stage'],
    ['argument 1', 'Name of argument 1', '--oidc-client-id', 'hyphens', 'oidc-client-id'],
    ['mirror 1', 'Address of mirror 1', 'mirror', 'Give an address', 'https://mirror.example.test'],
    ['patch 1', 'Merge patch, in YAML', 'metadata: [', 'Line 1: ', 'metadata: { labels: { team: shop } }'],
  ] as const;
  for (const [row, label, wrong, problem] of mistakes) {
    await wizard.field(label).fill(wrong);
    await expect(group(row).getByRole('alert').filter({ hasText: problem })).toBeVisible();
  }
  await wizard.continueButton.click();
  await expect(wizard.field('Disk of pool 2 in GiB')).toBeFocused();
  await window.expectAccessible('production-problems');
  await window.shrinkToMinimum();
  await look('small', ...parts);
  for (const [, label, , , right] of mistakes) await wizard.field(label).fill(right);
  await wizard.field('Value of tag 2').fill('live');

  await page.reload();
  await wizard.continueTo('Checks');
  await window.button('Review without creating').click();
  await expect(wizard.section('Pools')).toContainText('batch=true:NoSchedule');
  await expect(wizard.section('Production settings')).toContainText('max-pods=60');
  await look('review', 'Pools', 'Production settings');
  const file = workstation.file('saved.yaml', '');
  await window.willPick(file);
  await window.button('Save answers').click();
  const batch = { name: 'batch', size: 1, diskGiB: 100, spot: true, taints: ['batch=true:NoSchedule'] };
  await expect
    .poll(() => parse(readFileSync(file, 'utf8')))
    .toMatchObject({ ...keys, tags: { team: 'shop', stage: 'live' }, pools: [web, batch] });
});
