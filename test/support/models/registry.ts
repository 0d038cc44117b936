import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Child } from '../../../shared/node/process/child.ts';
import { freePort, LOOPBACK } from '../../../shared/node/process/ports.ts';
import { findTestRegistry } from '../../../scripts/setup/test-registry.ts';

export const REGISTRY_LOGIN = { username: 'pusher', password: 'p@ss: wörd' };
const PASSWORD_BCRYPT = '$2b$04$hWtEcvfkD7C3ydpxmMFRn.wXAcfeeVRQEHxe.o6.Ty0XuWMYM.gxm';

interface RegistryOptions {
  auth?: object;
  tls?: object;
  /** Another address, with the words that enter the network namespace that has it. */
  address?: string;
  enter?: string[];
}

/** A real OCI registry on loopback, with its data in `folder`. It wants REGISTRY_LOGIN unless `auth` says otherwise. */
export async function startRegistry(
  folder: string,
  { auth, tls, address = LOOPBACK, enter = [] }: RegistryOptions = {},
) {
  const program = findTestRegistry();
  if (!program) throw new Error('There is no docker-registry. `npm run setup` fetches it.');
  const host = `${address}:${await freePort()}`;
  const [passwords, config] = [join(folder, 'htpasswd'), join(folder, 'registry.yaml')];
  writeFileSync(passwords, `${REGISTRY_LOGIN.username}:${PASSWORD_BCRYPT}\n`);
  const settings = {
    version: 0.1,
    storage: { filesystem: { rootdirectory: join(folder, 'registry') } },
    http: { addr: host, tls },
    auth: auth ?? { htpasswd: { realm: 'test', path: passwords } },
  };
  writeFileSync(config, JSON.stringify(settings));

  const listening = Promise.withResolvers<void>();
  const child = new Child({ program: 'env', args: [...enter, program, 'serve', config], env: {} }, (line) => {
    if (line.includes('listening on')) listening.resolve();
  });
  void child.exited.then(({ how }) => listening.reject(new Error(`The registry ${how}:\n${child.tail.join('\n')}`)));
  await listening.promise;
  return { host, [Symbol.asyncDispose]: () => child.stop(0) };
}
