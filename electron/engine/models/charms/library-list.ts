// Which Python libraries a source tree asks for: its requirements.txt, or else its pyproject.toml and uv.lock.
import { parse, TomlError } from 'smol-toml';
import * as z from 'zod/mini';
import { invalidCharm } from '../../../../shared/node/juju/charm-entries.ts';
import { MAX_YAML_BYTES } from './charm-yaml.ts';
import { PACK_IT } from './charmcraft-only.ts';
import type { CharmFiles } from './open-charm.ts';

const CHARM_LIBRARY = /^lib\/charms\/\w+\/v\d+\/\w+\.py$/;
const MAX_BYTES = 8 * 1024 * 1024;
const MAX_DEPTH = 32;

/** In pip's formats. */
export interface LibraryList {
  requirements: string;
  constraints: string;
}

const Line = z.string().check(z.regex(/^[^\r\n]*$/));
const Project = z.object({
  project: z.optional(z.object({ dependencies: z.optional(z.array(Line)) })),
  tool: z.optional(z.object({ uv: z.optional(z.object({ sources: z.optional(z.record(z.string(), z.unknown())) })) })),
});
const Lock = z.object({
  package: z.array(
    z.object({
      name: Line,
      version: z.optional(Line),
      source: z.object({ registry: z.optional(z.string()) }),
      'resolution-markers': z.optional(z.array(Line)),
    }),
  ),
});

async function readToml<Value>(
  files: CharmFiles,
  name: string,
  schema: z.ZodMiniType<Value>,
): Promise<Value | undefined> {
  const text = await files.text(name, MAX_BYTES);
  if (text === undefined) return undefined;
  try {
    const { data, error } = z.safeParse(schema, parse(text, { maxDepth: MAX_DEPTH }));
    if (error) throw invalidCharm(`${name}: "${error.issues[0]?.path.join('.')}" is missing or has the wrong form.`);
    return data;
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw invalidCharm(`${name}:${error.line}: ${error.message.split('\n', 1)[0]}.`);
  }
}

function projectName(requirement: string): string {
  return (/[\w.-]+/.exec(requirement)?.[0] ?? '').toLowerCase().replaceAll(/[._-]+/g, '-');
}

function pinsOf(lock: z.infer<typeof Lock> | undefined): string[] {
  return (lock?.package ?? [])
    .filter(({ source, version }) => source.registry && version)
    .map(({ name, version, 'resolution-markers': markers }) => {
      const when = markers?.length ? `; ${markers.map((marker) => `(${marker})`).join(' or ')}` : '';
      return `${name}==${version}${when}`;
    });
}

/** Building a requirement from source would run its code here. Our pip refuses too, but only after the download. */
function refuseSources(name: string, requirements: string): void {
  for (const written of requirements.replaceAll(/\\\r?\n/g, '').split('\n')) {
    const line = written.replace(/(^|\s)#.*/, '').trim();
    const place = line.split(/;|\s--/, 1)[0]?.trim() ?? '';
    const isSource = line.startsWith('-')
      ? /^(-e|--ed|--no-binary)/.test(line)
      : /[/\\@]|^\./.test(place) && !/\.whl(#\S*)?$/.test(place);
    if (isSource)
      throw invalidCharm(`${name} has ${JSON.stringify(line.slice(0, 200))}, which is not a wheel.`, PACK_IT);
  }
}

/** What the charm libraries in lib/ declare as PYDEPS, and `listed` does not name. */
async function libraryNeeds(files: CharmFiles, listed: string): Promise<string[]> {
  // A list with hashes is complete, and pip takes nothing beside it.
  if (listed.includes('--hash')) return [];
  const named = new Set(listed.match(/^\s*\w[\w.-]*/gm)?.map(projectName));
  const needs = new Set<string>();
  for (const path of files.entries.keys().filter((one) => CHARM_LIBRARY.test(one))) {
    const declared = /^PYDEPS *= *\[((?:[^\]"']|"[^"]*"|'[^']*')*)\]/m.exec((await files.text(path, MAX_BYTES)) ?? '');
    for (const [, , need = ''] of declared?.[1]?.matchAll(/#.*|(["'])(\w.*?)\1/g) ?? [])
      if (need && !named.has(projectName(need))) needs.add(need);
  }
  refuseSources('A PYDEPS in lib/charms', [...needs].join('\n'));
  return [...needs];
}

export async function libraryList(files: CharmFiles): Promise<LibraryList | undefined> {
  const listed = await files.text('requirements.txt', MAX_YAML_BYTES);
  if (listed !== undefined) {
    refuseSources('requirements.txt', listed);
    return { requirements: [listed, ...(await libraryNeeds(files, listed))].join('\n'), constraints: '' };
  }
  const pyproject = await readToml(files, 'pyproject.toml', Project);
  if (!pyproject) return undefined;
  const dependencies = pyproject.project?.dependencies;
  if (!dependencies) {
    throw invalidCharm(
      'The source has no requirements.txt, and its pyproject.toml has no "project.dependencies".',
      'Export a requirements.txt, or run `charmcraft pack` and deploy the .charm file.',
    );
  }
  // The index's package of the same name may be someone else's.
  const elsewhere = Object.keys(pyproject.tool?.uv?.sources ?? {}).map(projectName);
  const stray = dependencies.map(projectName).find((name) => elsewhere.includes(name));
  if (stray) throw invalidCharm(`pyproject.toml takes "${stray}" from a source that only uv reads.`, PACK_IT);
  const requirements = dependencies.join('\n');
  const constraints = pinsOf(await readToml(files, 'uv.lock', Lock)).join('\n');
  refuseSources('pyproject.toml', requirements);
  refuseSources('uv.lock', constraints);
  return { requirements, constraints };
}
