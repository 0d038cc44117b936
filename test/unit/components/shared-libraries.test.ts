import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { GO_MODULES, type GoModule } from '../../../electron/engine/components/go-modules.ts';
import { CHECKOUT } from '../../../scripts/bootstrap/checkout.js';

function requirements({ folder }: GoModule) {
  const blocks = readFileSync(join(CHECKOUT, folder, 'go.mod'), 'utf8').match(/^require \([^)]*/gm)!;
  return new Map(Array.from(blocks.join('\n').matchAll(/^\t(\S+) (\S+)/gm), ([, path, version]) => [path, version]));
}

// One library of another version makes Go compile most of client-go again, which takes minutes.
test.for(['flannel', 'metricsServer', 'localPath'] as const)("%s has Cluster API's versions of libraries", (name) => {
  const wanted = requirements(GO_MODULES.clusterApi);
  const shared = [...requirements(GO_MODULES[name])].filter(([path]) => wanted.has(path));
  expect(shared.map(([path]) => path)).toContain('k8s.io/client-go');
  expect(shared).toEqual(shared.map(([path]) => [path, wanted.get(path)]));
});
