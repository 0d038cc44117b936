import { expect, test } from 'vitest';
import { commandFor } from '../../../renderer/models/command.ts';
import { comesFromStore, deployRequest, draftFor, imageProblem } from '../../../renderer/models/deploy/draft.ts';
import { storageProblems } from '../../../renderer/models/deploy/storage-draft.ts';

const info: any = {
  name: 'db',
  options: {},
  resources: { image: { type: 'oci-image' }, seed: { type: 'file' }, extra: { type: 'file' } },
  storage: { data: { minimumSize: '2G', multiple: { min: 1, max: 3 } }, logs: {} },
};
const charm = { path: 'ch:db', info, store: { channel: '14/edge', revision: 7, supplied: ['image', 'seed'] } };

test('a form for a charm from Charmhub sends the revision that it showed, and only what was filled in', () => {
  const draft = draftFor(charm);
  expect(imageProblem(draft.images.image!)).toBeUndefined();
  expect(imageProblem({ ...draft.images.image!, username: 'ci' })).toContain('Name the image');
  draft.files.seed = '/my files/seed.sql';
  draft.storage.data = { size: ' 10G ', storageClass: 'fast', count: '2' };
  draft.baseImage = 'example.com/base:1 ';
  expect(commandFor({ target: { cluster: 'demo' }, model: 'shop' }, deployRequest(draft))).toBe(
    "slipway app deploy ch:db db --channel 14/edge --revision 7 --resource 'seed=/my files/seed.sql' " +
      "--base-image example.com/base:1 --storage 'data=fast,10G,2' --model shop --cluster demo",
  );
});

test('each storage field is judged by itself', () => {
  expect(storageProblems(info, 'data', { size: '', storageClass: '', count: '' })).toEqual({});
  expect(storageProblems(info, 'data', { size: '1G', storageClass: 'Fast!', count: 'two' })).toEqual({
    size: expect.stringContaining('at least 2G'),
    storageClass: expect.stringContaining('StorageClass'),
    count: expect.stringContaining('whole number'),
  });
  for (const count of ['2e0', '0x2', '2.0'])
    expect(storageProblems(info, 'data', { size: '', storageClass: '', count }).count).toContain('whole number');
  expect(storageProblems(info, 'data', { size: '3G', storageClass: '', count: '4' })).toEqual({
    count: expect.stringContaining('1 to 3'),
  });
});

test("a refresh asks nothing about storage, and knows which resources are the user's own", () => {
  const wanted: any = {
    charm: info,
    config: {},
    resources: { image: 'example.com/db:1' },
    files: { seed: {} },
    origin: { charmhub: 'db', channel: '14/edge', revision: 6, resources: { image: 3 } },
  };
  expect(draftFor(charm, { name: 'db', wanted } as any).storage).toEqual({});
  expect(['image', 'seed', 'extra'].filter((name) => comesFromStore(charm, wanted, name))).toEqual(['image']);
});
