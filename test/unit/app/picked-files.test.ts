import { expect, test } from 'vitest';
import { PickedFiles } from '../../../electron/main/picked-files.ts';

test('the page may name only what the user picked, and only as what it was picked for', () => {
  const picked = new PickedFiles();
  picked.addCharm('web.charm');
  picked.addKubeconfig('config');

  picked.checkCharm('web.charm');
  for (const target of [{ kubeconfig: 'config' }, { context: 'prod' }, { cluster: 'demo' }]) picked.checkTarget(target);

  expect(() => picked.checkCharm('web.charm/../other')).toThrow('not chosen');
  expect(() => picked.checkCharm('config')).toThrow('not chosen');
  expect(() => picked.checkTarget({ kubeconfig: 'web.charm' })).toThrow('not chosen');
});
