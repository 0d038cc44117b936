import { expect, test } from 'vitest';
import { TestHome } from '../../support/home.ts';
import { TestModel } from '../../support/models/model.ts';
import { startRecordingProxy } from '../../support/recording-proxy.ts';
import { provideSharedCluster } from '../../support/shared-cluster.ts';

test("a new model's images go to the repository in the settings, whose authority is trusted", async () => {
  await using model = new TestModel();
  await provideSharedCluster(model.home);
  await using registry = await startRecordingProxy();
  // To another home, the shared cluster is not a local one.
  await using home = new TestHome();
  await home.ok('settings', 'set', 'image-repository', `${new URL(registry.origin).host}/team`);
  await home.ok('settings', 'set', 'extra-ca', registry.caFile);

  const kubeconfig = model.home.inCluster('demo', 'kubeconfig');
  const { result } = await home.run('--json', 'model', 'add', model.name, '--kubeconfig', kubeconfig);
  expect(result.error).toMatchObject({ step: 'Provide the images' });
  expect(registry.requests.map(({ url }) => url.pathname)).toContainEqual(expect.stringMatching(/^\/v2\/team\//));
});
