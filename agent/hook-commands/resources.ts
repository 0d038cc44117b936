import { mkdir, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { stringify } from 'yaml';
import { ownValue } from '../../shared/common/maps.ts';
import { fetchVerified } from '../common/fetch-verified.ts';
import type { HookContext } from '../uniter/context.ts';
import type { HookCommand } from './command.ts';

async function imageFile({ application, host }: HookContext, name: string): Promise<string> {
  const image = ownValue(application.resources, name);
  if (!image) throw new Error(`resource "${name}" is not set: give it with --resource ${name}=IMAGE`);
  const path = join(host.resourcesDir, `${encodeURIComponent(name)}.yaml`);
  const { registrypath, username = '', password = '' } = image;
  const text = stringify({ registrypath, username, password }, { version: '1.1', lineWidth: 0 });
  await writeFile(path, text, { mode: 0o600 });
  return path;
}

async function givenFile({ application, host, signal }: HookContext, name: string, filename = name): Promise<string> {
  const file = ownValue(application.files, name);
  if (!file) throw new Error(`resource "${name}" is not set: give it with --resource ${name}=FILE`);
  const folder = join(host.resourcesDir, `${encodeURIComponent(name)}.file`);
  const path = join(folder, basename(filename).replace(/^\.{0,2}$/, 'resource'));
  await fetchVerified(
    { what: 'resource', sha256: file.sha256, path, partial: `${folder}.part` },
    host.download,
    signal,
  );
  return path;
}

export const RESOURCE_GET: HookCommand = {
  usage: '<name>',
  takes: [1, 1],
  async run({ context, positionals: [name = ''] }) {
    const resource = ownValue(context.application.charm.info.resources, name);
    if (!resource) throw new Error(`the charm has no resource "${name}"`);
    await mkdir(context.host.resourcesDir, { recursive: true, mode: 0o700 });
    return resource.type === 'file' ? givenFile(context, name, resource.filename) : imageFile(context, name);
  },
};
