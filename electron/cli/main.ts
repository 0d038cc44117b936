// The command line's entry point: runs one command, and turns its end into an exit code.
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { CommanderError } from 'commander';
import { InputError } from '../../shared/errors.ts';
import { createProgram } from './grammar/program.ts';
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
  else if (error.exitCode !== 0) {
    const message = error.code === 'commander.help' ? 'Name a command.' : error.message.replace(/^error: /, '');
    output.fail(new InputError('usage', message, { remedy: 'Add --help to see how the command is used.' }));
  }
}
await output.exit();
