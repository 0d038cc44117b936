import { exitWith } from './exit.ts';

interface Task {
  /** Resolves to the exit code. */
  run(args: string[]): Promise<number>;
}

const TASKS: Record<string, () => Promise<Task>> = {
  bench: () => import('./tasks/bench.ts'),
  build: () => import('./tasks/build.ts'),
  format: () => import('./tasks/format.ts'),
  lint: () => import('./tasks/lint.ts'),
  package: () => import('./tasks/package.ts'),
  'pin-debian': () => import('./tasks/pin-debian.ts'),
  setup: () => import('./tasks/setup.ts'),
  start: () => import('./tasks/start.ts'),
  test: () => import('./tasks/test.ts'),
  typecheck: () => import('./tasks/typecheck.ts'),
};

const [name = '', ...args] = process.argv.slice(2);
await exitWith(async () => {
  const load = TASKS[name];
  if (load) return (await load()).run(args);
  console.error(`There is no task "${name}". Choose from: ${Object.keys(TASKS).join(', ')}.`);
  return 2;
});
