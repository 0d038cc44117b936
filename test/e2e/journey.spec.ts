import { execFileSync } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { componentFile } from '../../electron/engine/components/index.ts';
import { expect, test } from './fixtures.ts';
import { RUN_LIMIT } from './pages/run-page.ts';
import { exitOf } from './workstation.ts';

const TOOLBOX = ['--image=localhost/slipway/toolbox:latest', '--image-pull-policy=IfNotPresent'];
const SERVE = 'mkdir -p /www && echo ahoy > /www/index.html && exec httpd -f -p 8080 -h /www';
const FETCH = String.raw`printf 'GET / HTTP/1.0\r\n\r\n' | nc -w 3 web 8080`;

test('from the empty state to a pod behind a Service, and back', async ({ workstation, openWindow }) => {
  test.setTimeout(480_000);
  let window = await openWindow();
  const kubeconfig = workstation.file('demo.kubeconfig');
  const kubectl = workstation.kubectl(kubeconfig);
  const expectServiceToAnswer = () =>
    expect(async () => expect(await kubectl('exec', 'web', '--', 'sh', '-c', FETCH)).toContain('ahoy')).toPass(
      RUN_LIMIT,
    );

  await test.step('create a cluster through the wizard', async () => {
    await expect(window.home.welcome).toBeVisible();
    await window.expectAccessible('welcome');
    const wizard = await window.home.newCluster();
    const run = await wizard.createWithDefaults('demo');
    await expect(run.steps).toContainText('Waiting for');
    await expect(run.process('cluster-api')).toContainText('Healthy', RUN_LIMIT);
    await run.expectOutcome('demo is ready');
    await expect(run.process('node/kubelet')).toContainText('Healthy');
    await expect(run.conditions.getByRole('img', { name: 'Ready', exact: true })).toHaveCount(3);
    await run.conditions.getByRole('button').first().click();
    await expect(run.conditions.getByText('Available', { exact: true }).first()).toBeVisible();
    await window.expectAccessible('done');
    await run.openCluster();
    await expect(window.cluster.nodes.getByText('Ready', { exact: true })).toBeVisible();
  });

  await test.step('take the kubeconfig', async () => {
    writeFileSync(kubeconfig, 'an older file that anyone can read', { mode: 0o644 });
    await window.willPick(kubeconfig);
    await window.button('Save kubeconfig').click();
    await expect(window.toast('Kubeconfig saved')).toBeVisible();
    expect(statSync(kubeconfig).mode & 0o777).toBe(0o600);

    await window.button('Copy kubeconfig').click();
    await expect.poll(() => window.clipboard()).toBe(readFileSync(kubeconfig, 'utf8'));

    await window.button('Copy command').click();
    await expect.poll(() => window.clipboard()).toMatch(/^export KUBECONFIG=/);
    const exported = execFileSync('sh', ['-c', `${await window.clipboard()}; cat "$KUBECONFIG"`], { encoding: 'utf8' });
    expect(exported).toBe(readFileSync(kubeconfig, 'utf8'));
  });

  await test.step('run a pod behind a Service', async () => {
    await kubectl('run', 'web', ...TOOLBOX, '--port=8080', '--expose', '--command', '--', 'sh', '-c', SERVE);
    await expect(window.cluster.row('web')).toContainText('Running', RUN_LIMIT);
    await expectServiceToAnswer();
    await window.expectAccessible('cluster');
    await window.cluster.openTab('Processes');
    await expect(window.cluster.row('node/containerd')).toContainText('Healthy');
    await window.expectAccessible('processes');
  });

  await test.step('load an image, at first from a file that is cut short', async () => {
    const archive = workstation.file('image.tar');
    const image = readFileSync(await componentFile('images', 'toolbox.tar'));
    writeFileSync(archive, image.subarray(0, 1000));
    await window.willPick(archive);
    await window.button('Load image').click();
    await window.toast('Loading an image into demo failed').getByRole('button', { name: 'Details' }).click();
    await window.run.expectOutcome('Loading an image into demo failed');

    // Retry takes the same file, without asking for it again.
    writeFileSync(archive, image);
    await window.willPick(undefined);
    await window.button('Retry').click();
    await expect(window.title).toHaveText('The image is loaded into demo', RUN_LIMIT);
  });

  await test.step('quit, and find the cluster still running', async () => {
    const process = window.app.process();
    await window.app.evaluate(({ app }) => void setImmediate(() => app.quit()));
    expect(await exitOf(process)).toBe(0);
    await expectServiceToAnswer();
    window = await openWindow();
    await expect(window.home.row('demo')).toContainText('Running');
    await window.expectAccessible('home');
  });

  await test.step('stop and start it, keeping the pod and the kubeconfig', async () => {
    await window.home.press('Stop', 'demo');
    await expect(window.home.row('demo')).toContainText('Stopped', RUN_LIMIT);
    await expect(kubectl('get', 'nodes')).rejects.toThrow(/refused/);
    await window.home.press('Start', 'demo');
    await expect(window.home.row('demo')).toContainText('Running', RUN_LIMIT);
    await expectServiceToAnswer();
  });

  await test.step('delete it', async () => {
    const dialog = await window.home.askToDelete('demo');
    await dialog.field.fill('dem');
    await dialog.field.press('Enter');
    await expect(dialog.deleteButton).toBeDisabled();
    await window.expectAccessible('delete');
    await dialog.confirm();
    await expect(window.toast('demo is deleted')).toBeVisible(RUN_LIMIT);
    await expect(window.home.welcome).toBeVisible();
    expect(workstation.clusterNames()).toEqual([]);
    expect(workstation.clusterProcesses()).toEqual([]);
  });
});
