import { InputError } from '../../shared/common/errors.ts';
import { setUp } from '../setup/index.ts';

export async function run(args: string[]): Promise<number> {
  const unknown = args.find((arg) => arg !== '--no-window');
  if (unknown !== undefined) {
    throw new InputError('unknown-option', `Set-up has no option "${unknown}".`, {
      remedy: 'Its only option is --no-window.',
    });
  }
  await setUp(
    args.includes('--no-window') ? { required: [] } : { required: ['window'], optional: ['tests'], fixtures: true },
  );
  console.error('Slipway is set up.');
  return 0;
}
