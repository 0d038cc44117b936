// The command line's entry point: runs one command, and turns its end into an exit code.
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { CommanderError } from 'commander';
import { createProgram } from './grammar/program.ts';
import { usageError } from './grammar/usage-error.ts';
import { Output } from './output.ts';

// Beside the bundles, where only their owner writes. A read-only install just goes without.
enableCompileCache(join(import.meta.dirname, 'compiled'));

const ownArguments = process.argv.slice(2);
// Known before parsing, so that a command line that does not parse is also reported as JSON.
const output = new Output(ownArguments.find((word) => word === '--json' || word === '--') === '--json');

const program = createProgram(output);

try {
  await program.parseAsync(ownArguments, { from: 'user' });
} catch (error) {
  if (!(error instanceof CommanderError)) output.fail(error);
  else if (error.exitCode !== 0) output.fail(usageError(error, program, ownArguments));
}
await output.exit();
