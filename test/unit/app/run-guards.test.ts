import { expect, test } from 'vitest';
import { checkPicked } from '../../../electron/main/calls/runs.ts';
import { PickedFiles } from '../../../electron/main/picked-files.ts';

const ref = { target: { cluster: 'demo' }, model: 'shop' };
const move = (destination) => ({ operation: 'move', name: 'demo', destination });

test.each([
  ['addPath', { operation: 'load', name: 'demo', file: 'chosen' }],
  ['addPath', { operation: 'restore', file: 'chosen', passphrase: 'x' }],
  ['addOutput', { operation: 'backup', name: 'demo', output: 'chosen', passphrase: 'x' }],
  ['addPath', move({ to: 'directory', directory: 'chosen' })],
  ['addKubeconfig', move({ to: 'target', target: { kubeconfig: 'chosen' } })],
  ['addKubeconfig', { operation: 'add-model', ref: { ...ref, target: { kubeconfig: 'chosen' } } }],
  ['addCharm', { operation: 'deploy', ref, charm: 'chosen' }],
  ['addCharm', { operation: 'deploy-bundle', ref, bundle: 'chosen' }],
  ['addPath', { operation: 'refresh', ref, charm: 'ch:web', resources: { data: 'chosen' } }],
])('a path must have been picked for its own purpose: %s, %j', (purpose, request: any) => {
  const picked = new PickedFiles();
  for (const other of ['addPath', 'addOutput', 'addKubeconfig', 'addCharm'])
    if (other !== purpose) picked[other]('chosen');
  expect(() => checkPicked(request, picked)).toThrow('was not chosen');
  picked[purpose]('chosen');
  checkPicked(request, picked);
});

test.each([
  { operation: 'exec', ref, unit: 'web/0', command: ['true'] },
  move({ to: 'back', kubeconfig: 'chosen' }),
  move({ to: 'back', force: true }),
])('the page cannot ask for %j', (request: any) => {
  expect(() => checkPicked(request, new PickedFiles())).toThrow('Only the command line');
});
