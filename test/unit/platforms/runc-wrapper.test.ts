import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { runcWrapper } from '../../../electron/engine/platforms/local/host/container-runtime.ts';
import { TestHome } from '../../support/home.ts';

const PIECES = ['"resources":', '"cgroupsPath":', 'resources', '{', ',', '"', '\\', ':', 'é', '\n'];
const usersText = fc.array(fc.constantFrom(...PIECES)).map((pieces) => pieces.join(''));

test('runc is asked for no cgroup, and a pod’s own text reaches it unchanged', async () => {
  await using home = new TestHome();
  const wrapper = home.file('runc', runcWrapper('echo'));
  const config = home.file('config.json', '');
  const bundle = fc.record({ args: fc.array(usersText), env: fc.array(usersText) });
  const property = fc.property(bundle, (process) => {
    writeFileSync(config, JSON.stringify({ process, linux: { resources: { cpu: {} }, cgroupsPath: '/k8s.io/a' } }));
    const args = ['create', '--bundle', dirname(config), 'a'];
    expect(execFileSync('/bin/sh', [wrapper, ...args]).toString()).toBe(`${args.join(' ')}\n`);
    const after = JSON.parse(readFileSync(config, 'utf8'));
    expect(after.process).toEqual(process);
    expect(Object.keys(after.linux)).toEqual(['unused-resources', 'unused-cgroupsPath']);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
