import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SecretEscrow } from '../../../electron/engine/clusters/secrets/secret-escrow.ts';
import { SECRET } from '../../../shared/node/kube/objects.ts';
import { useOwnHome } from '../desktop/home.ts';

const file = useOwnHome();
const secret = (name: string, type: string, data: Record<string, string>) => ({
  ...SECRET,
  metadata: { name, namespace: 'default', annotations: { applied: 'credential' } },
  type,
  data,
});
const OWN = 'cluster.x-k8s.io/secret';
const FROM_TEMPLATE = secret('from-template', OWN, { password: 'credential' });
const SECRETS = [
  secret('demo-ca', OWN, { 'tls.key': 'key' }),
  secret('demo-control-plane-1', OWN, { format: 'cloud-config', value: 'boot' }),
  secret('demo-azure-json', 'Opaque', { 'azure.json': 'credential' }),
  FROM_TEMPLATE,
];
const controlPlane = (files: object[]) => ({
  apiVersion: 'controlplane.cluster.x-k8s.io/v1beta2',
  kind: 'KubeadmControlPlane',
  metadata: { name: 'demo' },
  spec: { kubeadmConfigSpec: { files } },
});

test.for([
  ['plain files', [{ content: 'x' }], false, 'boot'],
  ['a file from a Secret', [{ contentFrom: { secret: { name: 'demo-azure-json' } } }], false, ''],
  ['credentials outside Secrets', [], true, ''],
] as const)(
  'with %s, the escrow has the CA and nothing that can hold a credential',
  async ([, files, isExposing, value]) => {
    mkdirSync(file('system'));
    await new SecretEscrow(file('system')).write(SECRETS, [FROM_TEMPLATE, controlPlane([...files])], isExposing);
    const text = readFileSync(join(file('system'), 'escrow.json'), 'utf8');
    expect(text).not.toContain('credential');
    expect(JSON.parse(text).secrets.map(({ data }: any) => data)).toEqual([
      { 'tls.key': 'key' },
      { format: 'cloud-config', value },
      undefined,
      undefined,
    ]);
  },
);
