import { expect, test } from 'vitest';
import { runTool } from '../../../shared/node/process/tools.ts';

const run = (script: string) =>
  runTool('/bin/sh', ['-c', script], { signal: AbortSignal.timeout(10_000), remedy: 'Try again.' });

test('a program that fails for a full disk is told apart from one that just fails', async () => {
  await expect(run('echo text | cat >/dev/full')).rejects.toMatchObject({ code: 'disk-full' });
  await expect(run('echo wrong; exit 3')).rejects.toMatchObject({
    code: 'tool-failed',
    message: 'sh exited with code 3: wrong',
  });
});
