import type { CharmInfo } from '../../../../shared/common/models/charm.ts';
import { invalidCharm } from '../../../../shared/node/juju/charm-entries.ts';
import { CharmYaml, MAX_YAML_BYTES, valueAt } from './charm-yaml.ts';
import { checkNeedsNoCharmcraft } from './charmcraft-only.ts';
import { describeCharm, type Section } from './metadata.ts';
import { type CharmFiles, openCharm } from './open-charm.ts';
import { packedBases, sourceBases } from './requirements.ts';

export interface ReadCharm {
  info: CharmInfo;
  /** Where the contents of metadata.yaml, config.yaml and actions.yaml were found. */
  sections: Record<string, Section | undefined>;
}

/** A file of its own wins over the same part of charmcraft.yaml. */
export async function describeFiles(files: CharmFiles): Promise<ReadCharm> {
  async function whole(name: string): Promise<Section | undefined> {
    const text = await files.text(name, MAX_YAML_BYTES);
    return text === undefined ? undefined : { file: new CharmYaml(name, text), path: [] };
  }
  const source = await whole('charmcraft.yaml');
  const part = (key: string): Section | undefined =>
    source && valueAt(source.file.typed, [key]) ? { file: source.file, path: [key] } : undefined;
  const metadata = (await whole('metadata.yaml')) ?? source;
  if (!metadata) throw invalidCharm("The charm's metadata.yaml is not a file.");
  if (source && !files.file('dispatch')) checkNeedsNoCharmcraft(source.file, files);
  const config = (await whole('config.yaml')) ?? part('config');
  const actions = (await whole('actions.yaml')) ?? part('actions');
  const info = describeCharm(metadata.file, config, actions);
  if (!files.file('dispatch') && !files.file('src/charm.py') && !files.hasFolder('hooks'))
    throw invalidCharm('The charm has nothing to run: no dispatch, no src/charm.py and no hooks folder.');
  const manifest = await whole('manifest.yaml');
  const packed = manifest ? packedBases(manifest.file) : [];
  const bases = packed.length === 0 && source ? sourceBases(source.file) : packed;
  return {
    info: { ...info, bases },
    sections: { 'metadata.yaml': metadata, 'config.yaml': config, 'actions.yaml': actions },
  };
}

/** What a charm says about itself, for a form. Quick: it reads only the YAML files. */
export async function readCharm(path: string): Promise<CharmInfo> {
  using files = await openCharm(path);
  return (await describeFiles(files)).info;
}
