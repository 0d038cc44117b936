import { expect, test } from 'vitest';
import { checkPicked } from '../../../electron/main/calls/runs.ts';
import { PickedFiles } from '../../../electron/main/picked-files.ts';

const ref = { target: { cluster: 'demo' }, model: 'shop' };
const move = (destination) => ({ operation: 'move', name: 'demo', destination });

test.each([
  ['path', { operation: 'load', name: 'demo', file: 'chosen' }],
  ['path', { operation: 'restore', file: 'chosen', passphrase: 'x' }],
  ['output', { operation: 'backup', name: 'demo', output: 'chosen', passphrase: 'x' }],
  ['path', move({ to: 'directory', directory: 'chosen' })],
  ['kubeconfig', move({ to: 'target', target: { kubeconfig: 'chosen' } })],
  ['kubeconfig', { operation: 'add-model', ref: { ...ref, target: { kubeconfig: 'chosen' } } }],
  ['charm', { operation: 'deploy', ref, charm: 'chosen' }],
  ['charm', { operation: 'deploy-bundle', ref, bundle: 'chosen' }],
  ['path', { operation: 'refresh', ref, charm: 'ch:web', resources: { data: 'chosen' } }],
])('a path must have been picked for its own purpose: %s, %j', (purpose: any, request: any) => {
  const picked = new PickedFiles();
  for (const other of ['path', 'output', 'kubeconfig', 'charm'] as const)
    if (other !== purpose) picked.add(other, 'chosen');
  expect(() => checkPicked(request, picked)).toThrow('was not chosen');
  picked.add(purpose, 'chosen');
  expect(() => picked.check(purpose, 'chosen/../other')).toThrow('was not chosen');
  picked.checkTarget({ context: 'prod' });
  checkPicked(request, picked);
});

test.each([
  { operation: 'exec', ref, unit: 'web/0', command: ['true'] },
  move({ to: 'back', kubeconfig: 'chosen' }),
  move({ to: 'back', force: true }),
])('the page cannot ask for %j', (request: any) => {
  expect(() => checkPicked(request, new PickedFiles())).toThrow('Only the command line');
});
