// Our reading of NO_PROXY against that of Go's net/http, which kubectl and the controllers use.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { provideTool } from '../../../electron/engine/components/install/tools.ts';
import { proxyFromEnvironment } from '../../../shared/node/http/proxy.ts';
import { quietJob, temporaryFolder } from '../components/fixtures.ts';

const words = (text: string) => text.trim().split(/\s+/);
const SERVERS = words(`
  corp.test a.corp.test b.a.corp.test badcorp.test corp.test. CORP.Test test xn--bcher-kva.test a.xn--bcher-kva.test
  localhost a.localhost 127.0.0.1 127.9.9.9 10.1.2.3 10.1.2.4 10.200.0.1 192.0.2.7
  [::1] [2001:db8::1] [2001:db8:1::1] [::ffff:10.1.2.3] [::ffff:127.0.0.1]
`).flatMap((host) => [`https://${host}`, `https://${host}:5000`, `http://${host}`]);
const EXEMPTIONS = words(`
  * *. . *corp.test corp.test .corp.test *.corp.test CORP.TEST corp.test. a.corp.test test bücher.test .bücher.test
  corp.test:443 .corp.test:5000 corp.test:80 corp.test: corp.test:https :443 *:443 https://corp.test corp.test/8
  10.1.2.3 10.1.2.3:5000 2.3 .2.3 10.1.* 010.1.2.3 10.0.0.0/8 10.1.2.3/32 10.1.2.9/24 10/8 10.0.0.0/33 0.0.0.0/0
  10.0.0.0/8:443 2001:db8::1 2001:DB8:0::1 [2001:db8::1] [2001:db8::1]:5000 2001:db8::/48 ::/0
  ::ffff:10.1.2.3 ::ffff:10.0.0.0/104 [10.1.2.3]:443
`);

test('every server takes the proxy exactly when Go would', { timeout: 180_000 }, async () => {
  const program = join(temporaryFolder(), 'proxy-choice');
  // With the components' flags, so that the standard library is already compiled.
  const build = ['build', '-trimpath', '-gcflags=all=-dwarf=false', '-o', program, 'test/support/proxy-choice.go'];
  execFileSync(await provideTool('go', '1.24.0', quietJob), build, { env: { ...process.env, CGO_ENABLED: '0' } });

  function agree(NO_PROXY: string) {
    const env = { HTTPS_PROXY: 'proxy.test:3128', http_proxy: 'http://proxy.test', NO_PROXY };
    const theirs = words(execFileSync(program, SERVERS, { env, encoding: 'utf8' }));
    const direct = SERVERS.filter((server) => !proxyFromEnvironment(new URL(server), env));
    expect(direct, NO_PROXY).toEqual(SERVERS.filter((_, index) => theirs[index] === 'false'));
  }
  for (const exemption of ['', ...EXEMPTIONS]) agree(exemption);
  const list = fc.array(fc.tuple(fc.constantFrom(...EXEMPTIONS), fc.constantFrom(',', ', ', ' ', ',,')));
  await fc.assert(
    fc.property(list, (parts) => agree(parts.flat().join(''))),
    { seed: 12, numRuns: 60 },
  );
});
