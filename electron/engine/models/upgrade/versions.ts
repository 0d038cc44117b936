// Versions as Juju writes them: 3.4.2, 3.5-beta1, and either with a build number after it.
import { InputError } from '../../../../shared/common/errors.ts';

const VERSION = /^(\d{1,9})\.(\d{1,9})(?:\.|-([a-z]+))(\d{1,9})(?:\.(\d{1,9}))?$/;
/** Sorts after `alpha`, `beta` and `rc`. */
const RELEASED = '~';

function partsOf(version: string): (number | string)[] | undefined {
  const [, major, minor, stage = RELEASED, patch, build = 0] = VERSION.exec(version) ?? [];
  return major ? [Number(major), Number(minor), stage, Number(patch), Number(build)] : undefined;
}

export function isVersion(text: string | undefined): text is string {
  return text !== undefined && VERSION.test(text);
}

export function checkVersion(text: string): void {
  if (VERSION.test(text)) return;
  throw new InputError('invalid-version', `${JSON.stringify(text)} is not a version.`, {
    remedy: 'Give one such as 3.6.1 or 3.6-beta2.',
  });
}

/** False when either is not a version. */
export function isOlder(version: string, than: string): boolean {
  const others = partsOf(than) ?? [];
  for (const [index, part] of (partsOf(version) ?? []).entries()) {
    const other = others[index] ?? part;
    if (part !== other) return part < other;
  }
  return false;
}

/** A podspec operator before 0.2.0 gives claims their plain names, and deletes its CRDs whatever they hold. */
export function isOldOperator(version: string): boolean {
  return isOlder(version, '0.2.0');
}
