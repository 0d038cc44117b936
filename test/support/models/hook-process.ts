// Runs a shell line as the agent runs a hook, with this process's standard output as the pod's log.
import { log, logTaken } from '../../../agent/common/log.ts';
import { HookOutput } from '../../../agent/uniter/hook-output.ts';
import { localPlace } from '../../../agent/uniter/local-place.ts';

const [charmDir, toolsDir, line] = process.argv.slice(2);
{
  using stdio = new HookOutput((level, text) => log('web/0', level, text));
  const place = localPlace({ charmDir, toolsDir, socket: '' });
  process.exitCode = await place.run({ command: ['sh', '-c', line], env: {}, stdio }, new AbortController().signal);
}
await logTaken();
process.exit();
