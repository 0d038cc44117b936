// The grammar of `slipway credentials`.
import type { Command } from 'commander';
import type { Invocation } from '../invocation.ts';
import { collect } from './arguments.ts';

export function registerCredentialCommands(program: Command, call: () => Invocation): void {
  const credentials = program.command('credentials').description("keep a cloud account's secrets in the keychain");
  const onAccount = (name: string, description: string): Command =>
    credentials
      .command(name)
      .description(description)
      .option('-f, --file <answers>', 'an answers file that names the account')
      .option('--platform <platform>', "the account's platform")
      .option('--set <key=value>', 'set an answer; may be repeated', collect);

  onAccount('save', 'keep them for `cluster create`, from the environment or a prompt').action(async (options) =>
    (await import('../cluster/accounts.ts')).save(call(), options),
  );
  onAccount('forget', 'remove what `save` kept; each cluster keeps its own').action(async (options) =>
    (await import('../cluster/accounts.ts')).forget(call(), options),
  );
}
