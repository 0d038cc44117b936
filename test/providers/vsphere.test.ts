// Every key that vSphere takes, through upstream's provider to vcsim.
import { expect, test } from 'vitest';
import { httpRequest } from '../../electron/engine/platforms/cloud/http.ts';
import { element, textOf } from '../../electron/engine/platforms/vsphere/session.ts';
import { everyKeyFile, startOneWorkerOfEach } from '../support/clouds/every-key.ts';
import { startVcsim, type Vcsim } from '../support/clouds/vcsim.ts';
import { TestHome } from '../support/home.ts';

const PATIENTLY = { timeout: 300_000, interval: 1000 };

async function tagging({ server, variables, password }: Vcsim) {
  async function post(path: string, headers: object, body?: object) {
    const { text } = await httpRequest(`https://${server}/rest/com/vmware/cis/${path}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: body && JSON.stringify(body),
      thumbprint: variables.VSPHERE_TLS_THUMBPRINT,
      signal: new AbortController().signal,
    });
    return JSON.parse(text).value;
  }
  const session = await post('session', {
    authorization: `Basic ${btoa(`${variables.VSPHERE_USERNAME}:${password}`)}`,
  });
  return (path: string, body?: object) => post(`tagging/${path}`, { 'vmware-api-session-id': session }, body);
}

test('a file with every key gives each pool its own VMs, with the tags', { timeout: 900_000 }, async () => {
  await using vcsim = await startVcsim();
  await using home = new TestHome();
  await using session = await vcsim.signIn();
  const [datacenter] = await session.retrieve({ Datacenter: ['vmFolder'] });
  const top = { type: 'Folder', id: textOf(datacenter.properties.vmFolder) };
  const folder = textOf(await session.call('CreateFolder', top, element('name', 'databases')));
  const call = await tagging(vcsim);
  const tagIds: Record<string, string> = {};
  for (const name of ['owner', 'team']) {
    const category_id = await call('category', { create_spec: { name, cardinality: 'SINGLE', associable_types: [] } });
    tagIds[name] = await call('tag', { create_spec: { name: 'shop', category_id } });
  }

  Object.assign(home.env, vcsim.env);
  const db = {
    VSPHERE_TEMPLATE: vcsim.nextTemplate,
    VSPHERE_NUM_CPUS: '4',
    VSPHERE_MEM_MIB: '16384',
    VSPHERE_CLONE_MODE: 'fullClone',
    VSPHERE_RESOURCE_POOL: '/DC0/host/DC0_H0/Resources',
    VSPHERE_DATASTORE: 'LocalDS_0',
    VSPHERE_FOLDER: '/DC0/vm/databases',
    VSPHERE_NETWORK: 'DC0_DVPG0',
  };
  const create = async (tags: object) => {
    const pools = [
      { name: 'web', size: 2, labels: { tier: 'web' }, taints: ['dedicated=web:NoSchedule'] },
      { name: 'db', size: 1, diskGiB: 100, variables: db },
      // vcsim has no storage policies, so this pool's machine gets no further than the webhooks.
      { name: 'gold', size: 0, variables: { VSPHERE_STORAGE_POLICY: 'Gold' } },
    ];
    const variables = { ...vcsim.variables, POD_NETWORK: 'flannel' };
    const file = await everyKeyFile(home, 'vsphere', { name: 'demo', variables, pools, tags });
    return ['--json', 'cluster', 'create', '-f', file, '--secrets', 'file'];
  };

  const mistyped = await home.run(...(await create({ team: 'shpo' })));
  expect([mistyped.result.error.message, home.clusterNames()]).toEqual([
    expect.stringContaining('The category team has no tag called "shpo"'),
    [],
  ]);

  const creating = home.start(...(await create({ team: 'shop' })));
  await creating.untilStep('control-plane');
  await expect.poll(() => vcsim.vms(), PATIENTLY).toHaveLength(1);
  const kubectl = home.kubectl(home.inCluster('demo', 'system/tmp/kubeconfig'));
  await startOneWorkerOfEach(home, kubectl);
  const holdersOf = async (id: string) =>
    (await call(`tag-association/id:${id}?~action=list-attached-objects`, {})) ?? [];
  await expect.poll(() => holdersOf(tagIds.team), PATIENTLY).toHaveLength(3);
  expect(await holdersOf(tagIds.owner)).toEqual([]);

  const vms = await session.retrieve({ VirtualMachine: ['name', 'parent'] });
  const folders = Object.fromEntries(vms.map(({ properties }) => [textOf(properties.name), textOf(properties.parent)]));
  expect(folders).toMatchObject({ 'demo-web': top.id, 'demo-db': folder });
  // vcsim gives a clone the size of its template, whatever is asked for.
  expect((await kubectl.json('get', 'vspherevms', 'demo-web', 'demo-db')).items).toMatchObject([
    { spec: { numCPUs: 2, memoryMiB: 8192, diskGiB: 25, cloneMode: 'linkedClone' } },
    { spec: { numCPUs: 4, memoryMiB: 16_384, diskGiB: 100, cloneMode: 'fullClone', template: vcsim.nextTemplate } },
  ]);

  expect((await creating.signal('SIGINT')).code).toBe(130);
  await home.ok('cluster', 'delete', 'demo', '--yes');
  expect(await vcsim.vms()).toEqual([]);
});
