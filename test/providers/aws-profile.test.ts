// Upstream's AWS controller, given a profile that its own SDK would read otherwise.
import { once } from 'node:events';
import { type AddressInfo, connect } from 'node:net';
import { pipeline } from 'node:stream';
import { createServer } from 'node:tls';
import { expect, onTestFinished, test } from 'vitest';
import { createCa, issue } from '../../electron/engine/system/certificates.ts';
import { REGION, startMoto } from '../support/clouds/moto.ts';
import { writeUserFiles } from '../support/clouds/own-readers.ts';
import { TestHome } from '../support/home.ts';

test('the checks and the controller sign with the same key, at the profile’s address and by its ca_bundle', async () => {
  await using moto = await startMoto();
  await using home = new TestHome();
  const authority = await createCa('A site’s own');
  const front = createServer(await issue(authority, { name: 'aws', hosts: ['127.0.0.1'] }), (socket) =>
    pipeline(socket, connect(Number(new URL(moto.endpoint).port), '127.0.0.1'), socket, () => {}),
  );
  await once(front.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void front.close());

  const other = 'aws_access_key_id = AKIAOTHER\naws_secret_access_key = other\n';
  const own = `AWS_ACCESS_KEY_ID: ${moto.key.accessKeyId}\nAWS_SECRET_ACCESS_KEY: ${moto.key.secretAccessKey}\n`;
  const endpoint = `https://127.0.0.1:${(front.address() as AddressInfo).port}`;
  const HOME = writeUserFiles(home.file('user'), {
    '.aws/credentials': `[default]\n${other}[my work]\n${own}[customer]# theirs\n${other}`,
    '.aws/config': `[profile 'my work']\nendpoint_url = ${endpoint}\nca_bundle = ${home.file('ca.pem', authority.cert)}\n`,
  });
  for (const name of Object.keys(home.env)) if (name.startsWith('AWS_')) delete home.env[name];
  Object.assign(home.env, { HOME, AWS_PROFILE: 'my work', AWS_REGION: REGION, AWS_EC2_METADATA_DISABLED: 'true' });

  const called = Promise.withResolvers<void>();
  using _nothingMade = moto.intercept(({ byController }) => {
    if (!byController) return;
    called.resolve();
    return { status: 403, body: '' };
  });
  const creating = home.start('cluster', 'create', 'demo', '--platform=aws', '--repair=aws-iam');
  expect(await Promise.race([called.promise, creating.done])).toBeUndefined();
  creating.child.kill('SIGINT');
  await creating.done;
  expect(new Set(moto.calls.map(({ accessKeyId }) => accessKeyId))).toEqual(new Set([moto.key.accessKeyId]));
});
