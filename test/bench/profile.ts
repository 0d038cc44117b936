// Where a `cluster create` goes: the length of each step, and the CPU time of each program.
import { basename } from 'node:path';
import { readProc } from '../../shared/node/os/proc.ts';
import { succeeded } from '../support/command.ts';
import { TestHome } from '../support/home.ts';
import { commandLineOf, descendantsOf } from '../support/processes.ts';
import { type Measurement, medianOf, ROUNDS } from './measurement.ts';

const TICKS_A_SECOND = 100;
const SAMPLE_MS = 200;

function cpuSecondsOf(pid: number) {
  const fields = readProc(`${pid}/stat`)?.split(') ').at(-1)?.split(' ');
  return fields && (Number(fields[11]) + Number(fields[12])) / TICKS_A_SECOND;
}

function programOf(pid: number) {
  const [program = '', script = ''] = commandLineOf(pid).split(' ');
  const name = basename(basename(program) === 'node' ? script : program);
  return /^NSpid:\s+\d+\s+\d+/m.test(readProc(`${pid}/status`) ?? '') ? `node/${name}` : name;
}

/** A program's last moments are missed, and so is one that lives between two samples. */
async function profileOnce(home: TestHome) {
  const create = home.spawn([...home.launcher, 'cluster', 'create', 'bench', '--json']);
  const used = new Map<number, { program: string; seconds: number }>();
  const sampler = setInterval(() => {
    for (const pid of [create.pid, ...descendantsOf(create.pid)]) {
      const [program, seconds] = [programOf(pid), cpuSecondsOf(pid)];
      if (program && seconds) used.set(pid, { program, seconds });
    }
  }, SAMPLE_MS);
  succeeded(await create.done.finally(() => clearInterval(sampler)));
  const { lastRun } = await home.ok('cluster', 'status', 'bench');
  await home.ok('cluster', 'delete', 'bench', '--yes');

  const seconds = new Map<string, number>();
  const add = (name: string, more: number) => seconds.set(name, (seconds.get(name) ?? 0) + more);
  for (const step of lastRun.steps) add(`step: ${step.title}`, (step.endedAt - step.startedAt) / 1000);
  for (const one of used.values()) for (const name of ['all', one.program]) add(`CPU: ${name}`, one.seconds);
  return seconds;
}

export async function benchProfile(): Promise<Measurement[]> {
  await using home = new TestHome();
  const rounds: Map<string, number>[] = [];
  for (let round = 0; round < ROUNDS; round++) rounds.push(await profileOnce(home));
  const samplesOf = (name: string) => rounds.map((round) => round.get(name) ?? 0);
  return [...rounds[0].keys()].map((name) => medianOf(name, 's', samplesOf(name))).filter(({ value }) => value >= 0.05);
}
