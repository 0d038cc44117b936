// The application operator outside a pod: it reaches the API server by a kubeconfig and finds charms in a folder.
import { createReadStream, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { log } from '../../../agent/common/log.ts';
import { SYSTEM_CLOCK } from '../../../agent/engine/clock.ts';
import { operatorConfig, operatorEngine, type OperatorProcess } from '../../../agent/operator/engine.ts';
import { Kube } from '../../../shared/node/kube/client.ts';
import { certificateConnection } from '../../../shared/node/kube/connection.ts';
import type { Request } from '../../../shared/node/kube/send.ts';
import { agentConf } from './workloads.ts';

const [folder, dataDir] = process.argv.slice(2);
const { namespace, access } = JSON.parse(readFileSync(join(folder, 'settings.json'), 'utf8'));
const switchOf = (name: string) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8') : '');

/** Dies, once, in place of the first write whose path and body match the `die-before` file. */
class MortalKube extends Kube {
  override open(path: string, request: Request = {}) {
    const pattern = request.method && switchOf('die-before');
    if (pattern && new RegExp(pattern).test(`${path} ${JSON.stringify(request.body)}`)) {
      rmSync(join(folder, 'die-before'));
      process.kill(process.pid, 'SIGKILL');
    }
    return super.open(path, request);
  }
}

// Its port is fixed, so it needs an address to itself, as a pod has.
const { pid } = process;
const address = `127.${1 + (pid >> 16)}.${(pid >> 8) & 255}.${pid & 255}`;

const operator: OperatorProcess = {
  agent: {
    conf: agentConf('web', namespace),
    dataDir,
    env: { JUJU_OPERATOR_SERVICE_IP: address, JUJU_OPERATOR_POD_IP: address },
  },
  clock: { ...SYSTEM_CLOCK, now: () => Date.now() + Number(switchOf('date-offset')) },
  connect: () => new MortalKube(certificateConnection(access)),
  listenerHost: address,
  profileDir: join(dataDir, 'profile.d'),
  logger: (source) => (level, text) => log(source, level, text),
};
const stop = new AbortController();
process.on('SIGTERM', () => stop.abort());
await operatorEngine(operator, {
  ...operatorConfig(operator),
  newDownloader: () => async (sha256) => createReadStream(join(folder, `${sha256}.charm`)),
}).run(stop.signal);
process.exit();
