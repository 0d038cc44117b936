import { expect, test } from 'vitest';
import { parseDraft, renderAnswers } from '../../../electron/engine/answers/answers-file.ts';
import { previewAnswers } from '../../../electron/engine/answers/preview.ts';
import { resolveDraft } from '../../../electron/engine/answers/resolve.ts';

const SSH = 'name: demo\nplatform: ssh\nhosts: [host1]\n';
const read = async (text: string) => resolveDraft(parseDraft(text, 'demo.yaml'), {});

test('add-ons are read, saved, and shown in the review with their settings', async () => {
  const answers = await read(`${SSH}addons:\n  - name: metrics\n  - storage\n`);
  expect(answers.addons).toEqual([{ name: 'metrics' }, { name: 'storage' }]);
  expect(await read(renderAnswers(answers))).toEqual(answers);
  expect((await previewAnswers(answers)).plan?.addons).toEqual([
    expect.stringContaining('pod range 10.244.0.0/16'),
    expect.stringMatching(/^metrics-server v\d/),
    expect.stringContaining('class local-path'),
  ]);
});

test.each([
  ['  - name: metric', /demo.yaml:5:5: There is no add-on "metric".*Did you mean "metrics"/],
  ['  - calico', /It can have: pod-network, metrics, storage/],
  ['  - metrics\n  - metrics', /demo.yaml:6:5: The add-on metrics is listed twice/],
  ['  - {}', /needs a "name"/],
  ['  - { name: shop, chart: ./chart }', /demo.yaml:5:19: "chart" is for a Helm chart/],
  ['  - { name: metrics, values: { a: { b: 1 } } }', /"values" is for a Helm chart/],
])('%j is refused', async (entries, words) => {
  await expect(read(`${SSH}addons:\n${entries}\n`)).rejects.toThrow(words);
});
