// What a charm needs of the place where it runs: its bases, and its `assumes`.
import * as z from 'zod/mini';
import { FEATURE } from './assumes.ts';
import type { Assumption, CharmBase } from '../../../../shared/common/models/charm.ts';
import { type CharmYaml, valueAt } from './charm-yaml.ts';
import { matching, text } from './fields.ts';

const Base = z.object({ name: z.string(), channel: z.string(), architectures: z.nullish(z.array(z.string())) });
const Manifest = z.object({ bases: z.nullish(z.array(Base)) });
const Source = z.object({
  base: z.nullish(matching(/^[a-z]+[@:]\S+$/, 'must be a system such as ubuntu@24.04')),
  platforms: z.nullish(z.record(z.string(), z.nullable(z.object({ 'build-for': z.optional(z.unknown()) })))),
  bases: z.nullish(
    z.array(
      z.object({
        name: text,
        channel: text,
        'build-on': z.nullish(z.array(Base)),
        'run-on': z.nullish(z.array(Base)),
      }),
    ),
  ),
});

export function packedBases(manifest: CharmYaml): CharmBase[] {
  if (manifest.typed == null) throw manifest.refusal([], 'is empty, so the system that the charm needs is unknown');
  return (manifest.read(Manifest).bases ?? []).map((base) => ({ ...base, architectures: base.architectures ?? [] }));
}

/** With no architectures, since Slipway builds a source tree for the CPU that it runs on. */
export function sourceBases(charmcraft: CharmYaml): CharmBase[] {
  const { base, platforms, bases } = charmcraft.read(Source);
  // A platform that has its own base is `ubuntu@24.04:amd64`, as its name or as what it is built for.
  const targets = Object.entries(platforms ?? {}).flatMap(([name, platform]) => [name, platform?.['build-for']].flat());
  const systems = [
    ...(base ? [base.replace(':', '@')] : targets.flatMap((target) => /^[a-z]+@[^:]+/.exec(String(target)) ?? [])),
    ...(bases ?? [])
      .flatMap(
        (entry): Partial<Record<'name' | 'channel', string | null>>[] =>
          entry['run-on'] ?? entry['build-on'] ?? [entry],
      )
      .flatMap(({ name, channel }) => (name && channel ? [`${name}@${channel}`] : [])),
  ];
  return [...new Set(systems)].map((system) => {
    const [name = '', channel = ''] = system.split('@');
    return { name, channel, architectures: [] };
  });
}

export function readAssumes(file: CharmYaml, path: readonly (string | number)[] = ['assumes']): Assumption[] {
  const list = valueAt(file.written, path) ?? [];
  if (!Array.isArray(list)) throw file.refusal(path, 'must be a list');
  return list.map((item: unknown, index): Assumption => {
    if (typeof item === 'string' && FEATURE.test(item.trim())) return item.trim();
    const group = typeof item === 'object' ? Object.keys(item ?? {}).join() : undefined;
    if (group === 'any-of') return { anyOf: readAssumes(file, [...path, index, group]) };
    if (group === 'all-of') return { allOf: readAssumes(file, [...path, index, group]) };
    throw file.refusal([...path, index], 'must be a feature such as k8s-api or "juju >= 3.1", or any-of or all-of');
  });
}
