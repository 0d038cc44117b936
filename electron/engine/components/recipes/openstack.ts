import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { manifestsIn } from '../../../../shared/node/yaml/read.ts';
import { GO_MODULES } from '../go-modules.ts';
import type { Workshop } from '../install/job.ts';
import { buildManager } from './manager.ts';

const ORC = 'github.com/k-orc/openstack-resource-controller/v2';
const IMAGES_CRD = 'config/crd/bases/openstack.k-orc.cloud_images.yaml';

/** The manager exits unless ORC's Image CRD exists, and its own manifests lack it. */
export async function buildOpenStack(workshop: Workshop): Promise<void> {
  const workspace = await buildManager({ module: GO_MODULES.openstack }, workshop);
  const crd = await readFile(join(await workspace.sourcesOf(ORC), IMAGES_CRD), 'utf8');
  await writeFile(join(workshop.output, 'orc-images.json'), JSON.stringify(manifestsIn(crd)));
}
