import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readComponents } from '../../../electron/engine/added-providers/components-file.ts';
import { launchOf } from '../../../electron/engine/platforms/custom/launch.ts';
import { templateOf } from '../../../electron/engine/templates/read.ts';
import { render } from '../../../electron/engine/templates/render.ts';
import { temporaryFolder } from '../components/fixtures.ts';

const FLAGS = ['kubeconfig', 'health-probe-bind-address', 'metrics-bind-address', 'leader-elect'];
const COMPONENTS = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.example.test}
---
apiVersion: v1
kind: Secret
metadata: {name: account}
stringData:
  key: \${ACME_KEY}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: acme, namespace: acme-system}
spec:
  template:
    spec:
      volumes: [{name: account, secret: {secretName: account}}]
      containers:
      - name: proxy
      - name: manager
        command: [/manager, --leader-elect]
        args: [--metrics-bind-address, ":8080", "--v=\${LEVEL:=2}", --key-file=/etc/acme/key, --in=$(POD_NAMESPACE)]
        volumeMounts: [{name: account, mountPath: /etc/acme}]
        env:
        - {name: KEY, valueFrom: {secretKeyRef: {name: account, key: key}}}
        - {name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
        - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
`;

function read(text: string) {
  const path = join(temporaryFolder(), 'components.yaml');
  writeFileSync(path, text);
  return readComponents(path, FLAGS);
}

test("a manager runs with its Deployment's arguments, environment and files, and our addresses", async () => {
  const { questions, workload, crds } = await read(COMPONENTS);
  expect(crds).toHaveLength(1);
  expect(questions).toMatchObject([
    { variable: 'ACME_KEY', secret: true, required: true },
    { variable: 'LEVEL', required: false },
  ]);
  expect(launchOf(render(templateOf(workload), { ACME_KEY: "it's: #1" }), FLAGS)).toEqual({
    args: [
      '--v=2',
      '--key-file={{certDir}}/mounted-0-key',
      '--in=acme-system',
      '--kubeconfig={{kubeconfig}}',
      '--health-probe-bind-address={{healthAddress}}',
      '--metrics-bind-address=0',
      '--leader-elect=false',
    ],
    env: { KEY: "it's: #1", POD_NAMESPACE: 'acme-system' },
    files: { 'mounted-0-key': "it's: #1" },
    health: 'http://{{healthAddress}}/healthz',
  });
});

test.each([
  [COMPONENTS.replace('$(POD_NAMESPACE)', '$(KEY)'), 'passes KEY as an argument'],
  [COMPONENTS.replace('${LEVEL:=2}', '${ACME_TOKEN}'), 'passes ACME_TOKEN as an argument'],
  [COMPONENTS.replace('name: manager', 'name: other'), 'container named manager'],
  [COMPONENTS.replace('command: [/manager, --leader-elect]', 'command: run'), 'containers.1.command'],
  [COMPONENTS.replace('${LEVEL:=2}', '${LEVEL-2}'), 'line 22'],
  [
    `${COMPONENTS}---\napiVersion: v1\nkind: ValidatingWebhookConfiguration\nmetadata: {name: a}`,
    'lacks --webhook-port',
  ],
])('a components file that cannot be run is refused (%#)', async (text, words) => {
  await expect(read(text)).rejects.toThrow(words);
});
