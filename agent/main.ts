import { messageOf } from '../shared/common/errors.ts';
import { ownValue } from '../shared/common/maps.ts';
import { logTaken } from './common/log.ts';
import { runningVersion } from './common/version.ts';

/** Loaded on demand, so that no agent pays for another's memory. */
const COMMANDS: Record<string, (args: string[]) => Promise<unknown> | void> = {
  model: async (args) => (await import('./model/main.ts')).runModelAgent(args),
  caasoperator: async (args) => (await import('./operator/main.ts')).runApplicationOperator(args),
  unit: async () => (await import('./sidecar/main.ts')).runUnitAgent(),
  version: () => console.log(runningVersion()),
  help: () => console.log(Object.keys(COMMANDS).join('\n')),
};

const [name = 'help', ...args] = process.argv.slice(2);
const command = ownValue(COMMANDS, name);
if (!command) {
  console.error(`There is no command "${name}". \`jujud help commands\` lists them.`);
  process.exit(2);
}
try {
  await command(args);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
await logTaken();
// An idle connection must not keep a pod that was told to stop.
process.exit();
