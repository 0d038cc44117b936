import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pollUntil } from '../../shared/node/async/wait.ts';
import { Started, succeeded } from './command.ts';

/** It starts no service by itself, so nothing opens a dialog or outlives the test. */
const busConfig = (socket: string) => `<busconfig>
  <type>session</type>
  <listen>unix:path=${socket}</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`;

/** A real, unlocked GNOME Keyring on a session bus of its own, with all its files under `parent`. */
export async function startKeyring(parent: string) {
  const folder = join(parent, 'keyring');
  mkdirSync(folder, { mode: 0o700 });
  writeFileSync(join(folder, 'bus.conf'), busConfig(join(folder, 'bus')));
  const env = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(folder, 'bus')}`, SLIPWAY_KEYCHAIN: '' };
  await using stack = new AsyncDisposableStack();
  const start = (command: string[], input?: string) =>
    stack.adopt(
      new Started(command, { PATH: process.env.PATH, HOME: folder, XDG_RUNTIME_DIR: folder, ...env }, input),
      async (started) => void (await started.signal('SIGKILL')),
    );
  const call = (...command: string[]) => new Started(command, { PATH: process.env.PATH, ...env }).done;
  const service = (path: string, method: string, ...args: string[]) =>
    call(
      'dbus-send',
      '--print-reply',
      '--dest=org.freedesktop.secrets',
      path,
      `org.freedesktop.Secret.${method}`,
      ...args,
    );

  const bus = start(['dbus-daemon', '--nofork', '--print-address', `--config-file=${join(folder, 'bus.conf')}`]);
  const limit = AbortSignal.timeout(120_000);
  await pollUntil(async () => bus.stdout.includes('unix:'), limit);
  start(['gnome-keyring-daemon', '--foreground', '--unlock', '--components=secrets'], 'login password');
  const defaultCollection = () => service('/org/freedesktop/secrets', 'Service.ReadAlias', 'string:default');
  await pollUntil(async () => (await defaultCollection()).stdout.includes('collection/login'), limit);

  const running = stack.move();
  return {
    env,
    async labels() {
      const { stdout } = succeeded(await call('secret-tool', 'search', '--all', 'service', 'slipway'));
      return [...stdout.matchAll(/^label = (.*)$/gm)].map(([, label]) => label);
    },
    async lock() {
      const login = 'array:objpath:/org/freedesktop/secrets/collection/login';
      succeeded(await service('/org/freedesktop/secrets', 'Service.Lock', login));
    },
    [Symbol.asyncDispose]: () => running.disposeAsync(),
  };
}
