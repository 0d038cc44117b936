// What a flood of output costs an agent in memory: from a hook into the log, and through `app exec` both ways.
import { shellWord } from '../../shared/common/shell.ts';
import { succeeded } from '../support/command.ts';
import { FAULTY_CHARM, writeCharm } from '../support/models/charms.ts';
import { TestModel } from '../support/models/model.ts';
import { measured, type Measurement, secondsFor } from './measurement.ts';

const MEGABYTES = Number(process.env.SLIPWAY_BENCH_MEGABYTES ?? 200);
const BYTES = MEGABYTES * 1e6;
const PATIENCE = ['--timeout', '30m'];
const AGENT_PID = `$(ps -o pid,args | awk '/agent[.]mjs/ { print $1 }')`;
const PEAK_MB = 120;

const LOUD = {
  'config.yaml': `${FAULTY_CHARM['config.yaml']}  print: {type: string, default: nothing}\n`,
  dispatch: `#!/bin/sh
[ $JUJU_DISPATCH_PATH != hooks/config-changed ] || case $(config-get print) in
lines) yes ${'x'.repeat(99)} | head -c ${BYTES} ;;
line) head -c ${BYTES} /dev/zero | tr '\\0' x ;;
esac
`,
};
const LAYOUTS = [
  { layout: 'sidecar', pod: ['loud-0', '-c', 'charm'], files: { ...LOUD, 'metadata.yaml': 'name: loud\n' } },
  {
    layout: 'podspec',
    pod: ['loud-operator-0'],
    files: { ...FAULTY_CHARM, ...LOUD, dispatch: LOUD.dispatch + FAULTY_CHARM.dispatch },
  },
];

export async function benchOutput(): Promise<Measurement[]> {
  const measurements: Measurement[] = [];
  for (const { layout, pod, files } of LAYOUTS) {
    await using model = new TestModel();
    await model.create();
    await model.app('deploy', writeCharm(model.home.file('charm'), files), 'loud');

    const atAgent = (line: string) =>
      model.kubectl('exec', '-n', model.name, ...pod, '--', 'sh', '-c', `cd /proc/${AGENT_PID} && ${line}`);
    const megabytes = async (field: string) => Number(/\d+/.exec(await atAgent(`grep ${field} status`))) * 0.001024;
    async function measure(what: string, work: () => Promise<unknown>) {
      await atAgent('echo 5 >clear_refs'); // resets the peak
      const seconds = await secondsFor(work);
      const name = `${layout}: ${what}`;
      measurements.push(
        measured(`${name}, the agent's peak`, 'MB', await megabytes('VmHWM'), PEAK_MB),
        measured(`${name}, time`, 's', seconds),
      );
    }
    async function roundTrip() {
      const words = [...model.home.launcher, 'app', 'exec', '-m', model.name, '--cluster', 'demo', ...PATIENCE];
      const line = `head -c ${BYTES} /dev/zero | ${words.map(shellWord).join(' ')} loud/0 -- cat | { sleep 5; wc -c; }`;
      const { stdout } = succeeded(await model.home.spawn(['bash', '-o', 'pipefail', '-c', line]).done);
      if (Number(stdout) !== BYTES) throw new Error(`Only ${stdout.trim()} bytes came back.`);
    }

    measurements.push(measured(`${layout}: the agent before`, 'MB', await megabytes('VmRSS')));
    const print = (what: string) => () => model.app('config', 'loud', `print=${what}`, ...PATIENCE);
    await measure(`a hook prints ${MEGABYTES} MB in lines`, print('lines'));
    await measure(`a hook prints ${MEGABYTES} MB in one line`, print('line'));
    await measure(`${MEGABYTES} MB through exec and back`, roundTrip);
  }
  return measurements;
}
