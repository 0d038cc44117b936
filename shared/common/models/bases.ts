// Which base image a charm's hooks run on.
import { InputError } from '../errors.ts';
import { BASE_PYTHON, baseImage, type Python, PYTHONS } from './agent-image.ts';
import type { CharmBase, CharmInfo } from './charm.ts';

const UBUNTU_WITH: Record<Python, string> = { '3.8': '20.04', '3.10': '22.04', '3.12': '24.04' };

type Based = Pick<CharmInfo, 'bases'>;

function newestPython({ bases }: Based): Python | undefined {
  const tracks = bases.filter(({ name }) => name === 'ubuntu').map(({ channel }) => channel.split('/')[0]);
  return PYTHONS.findLast((python) => tracks.includes(UBUNTU_WITH[python]));
}

export function hasImageFor(base: Omit<CharmBase, 'architectures'>): boolean {
  return newestPython({ bases: [{ ...base, architectures: [] }] }) !== undefined;
}

/** The Python of the newest of the charm's bases that Slipway has an image for. */
export function pythonFor(info: Based): Python {
  return newestPython(info) ?? BASE_PYTHON;
}

/** The image that an application's hooks run on: the one that the user named, or else the one for the charm's base. */
export function hookImage(repository: string, application: { charm: { info: Based }; baseImage?: string }): string {
  return application.baseImage ?? baseImage(repository, pythonFor(application.charm.info));
}

export interface BaseChoice {
  /** The nodes' architectures, as Kubernetes names them. Empty when they are not known. */
  architectures: readonly string[];
  /** The image that the user named. */
  baseImage?: string;
}

function runsOn({ architectures }: CharmBase, cpu: string): boolean {
  const debianName = cpu === 'ppc64le' ? 'ppc64el' : cpu;
  return architectures.length === 0 || architectures.includes('all') || architectures.includes(debianName);
}

const listed = (names: readonly string[]): string => [...new Set(names)].join(', ');

/** Refuses a charm that was built for another CPU, or for a system that there is no image for. */
export function checkBase(info: Pick<CharmInfo, 'name' | 'layout' | 'bases'>, choice: BaseChoice): void {
  const { name, layout, bases } = info;
  if (bases.length === 0) return;
  const { architectures } = choice;
  if (architectures.length > 0 && !architectures.some((cpu) => bases.some((base) => runsOn(base, cpu)))) {
    const built = listed(bases.flatMap((base) => base.architectures));
    const message = `"${name}" is built for ${built}, and the cluster's nodes are ${listed(architectures)}.`;
    throw new InputError('unsupported-architecture', message, { remedy: 'Use a build of the charm for that CPU.' });
  }
  // Juju ran a podspec charm on its own image, whatever the charm named.
  if (layout === 'podspec' || choice.baseImage !== undefined || newestPython(info)) return;
  const built = listed(bases.map((base) => `${base.name} ${base.channel}`));
  const known = listed(Object.values(UBUNTU_WITH));
  throw new InputError('unsupported-base', `"${name}" is built for ${built}. Slipway has images for ubuntu ${known}.`, {
    remedy: "Name an image that has that system's Python with --base-image, or use another build of the charm.",
  });
}
