import { parseArgs } from 'node:util';
import { COMPONENT_NAMES, type PinnedName, PRODUCT_COMPONENTS } from '../../electron/engine/components/pins.ts';
import { PLATFORMS } from '../../electron/engine/platforms/index.ts';
import { InputError, messageOf } from '../../shared/common/errors.ts';
import { choose } from '../choose.ts';

/** For each OS: the formats made by default, and then the others on offer. */
const FORMATS: Partial<Record<NodeJS.Platform, [usual: string[], others: string[]]>> = {
  linux: [['tar.gz', 'deb'], ['AppImage']],
  darwin: [['dmg'], []],
  win32: [['nsis'], []],
};

export interface PackageOptions {
  components: PinnedName[];
  formats: string[];
}

function parse(args: string[]): { platforms?: string; formats?: string } {
  try {
    return parseArgs({ args, options: { platforms: { type: 'string' }, formats: { type: 'string' } } }).values;
  } catch (error) {
    throw new InputError('unknown-option', `${messageOf(error)}.`, {
      remedy: 'The options are --platforms aws,vsphere and --formats tar.gz,deb.',
    });
  }
}

export function readPackageOptions(args: string[]): PackageOptions {
  const { platforms, formats } = parse(args);
  const ids = choose(
    platforms?.split(',') ?? [],
    PLATFORMS.map(({ info }) => info.id),
  );
  const wanted = PLATFORMS.filter(({ info }) => ids.includes(info.id)).flatMap((one) =>
    one.components(one.info.defaults),
  );
  const [usual, others] = FORMATS[process.platform] ?? [[], []];
  return {
    components: PRODUCT_COMPONENTS.filter((name) => COMPONENT_NAMES.includes(name) || wanted.includes(name)),
    formats: formats === undefined ? usual : choose(formats.split(','), [...usual, ...others]),
  };
}
