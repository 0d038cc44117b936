// The part of cloud-config that the provider carries out itself. Anything else is refused by name.
import { gunzipSync } from 'node:zlib';
import * as z from 'zod/mini';
import { SlipwayError } from '../../shared/common/errors.ts';
import { ownValue } from '../../shared/common/maps.ts';
import { shellWord } from '../../shared/common/shell.ts';
import { ONE_DOCUMENT, YamlFile } from '../../shared/node/yaml/read.ts';
import type { HostFile } from '../../electron/engine/platforms/ssh/host/record.ts';

const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** Every value is read as text, so `0640` stays octal. */
const Commands = z.optional(z.array(z.union([z.string(), z.array(z.string())])));
const File = z.strictObject({
  path: z.string(),
  content: z.optional(z.string()),
  encoding: z.optional(z.string()),
  owner: z.optional(z.string()),
  permissions: z.optional(z.string().check(z.regex(/^[0-7]{3,4}$/))),
  append: z.optional(z.enum(['true', 'false'])),
});
const Config = z.strictObject({ bootcmd: Commands, write_files: z.optional(z.array(File)), runcmd: Commands });

export interface CloudConfig {
  /** Lines for a shell, before the files are written. */
  bootCommands: string[];
  files: HostFile[];
  commands: string[];
}

/** It quotes no value, since bootstrap data holds keys. */
export function unsupported(what: string): SlipwayError {
  return new SlipwayError('bootstrap-unsupported', `The ssh provider cannot carry out this bootstrap data: ${what}`, {
    remedy: 'Use only files, bootCommands, preKubeadmCommands and postKubeadmCommands in the kubeadm configuration.',
  });
}

function decoded({ path, encoding = 'text/plain', content = '' }: z.infer<typeof File>): string | Buffer {
  if (encoding === 'text/plain') return content;
  if (/^b(ase)?64$/.test(encoding)) return Buffer.from(content, 'base64');
  if (!/^gz(ip)?\+b(ase)?64$/.test(encoding)) throw unsupported(`${path} has the encoding ${encoding}.`);
  try {
    return gunzipSync(Buffer.from(content, 'base64'), { maxOutputLength: MAX_FILE_BYTES });
  } catch {
    throw unsupported(`${path} is not gzip, or unpacks to over ${MAX_FILE_BYTES / 1024 ** 2} MiB.`);
  }
}

/** Of Jinja, only `{{ name }}` is known. `metadata` has cloud-init's names, such as `ds.meta_data.local_hostname`. */
function filled(text: string, metadata: Record<string, string>): string {
  if (text.includes('{%')) throw unsupported('it has a Jinja statement.');
  return text.replaceAll(/\{\{([^{}]*)\}\}/g, (_, expression: string) => {
    const name = expression.trim().replace(/\[['"](\w+)['"]\]$/, '.$1');
    const value = ownValue(metadata, name);
    if (value !== undefined) return value;
    throw unsupported(/^[\w.]{1,80}$/.test(name) ? `it uses the variable ${name}.` : 'it has a Jinja expression.');
  });
}

export function readCloudConfig(text: string, metadata: Record<string, string>): CloudConfig {
  const [header, template] = /^(## template: jinja\n)?#cloud-config\n/.exec(text) ?? [];
  if (!header) throw unsupported('it is not cloud-config.');
  // The values are filled in after the YAML is read, so that none is read as YAML.
  const fill = (value: string): string => (template ? filled(value, metadata) : value);
  const file = new YamlFile(text, { scalars: [], onlyOne: ONE_DOCUMENT }, (why, { line }) =>
    unsupported(`line ${line}: ${why}`),
  );
  const { data, error } = Config.safeParse(file.data() ?? {});
  if (!data) {
    const [issue] = error.issues;
    const where = issue?.path.join('.');
    if (issue?.code !== 'unrecognized_keys') throw unsupported(`${where || 'its top level'} has the wrong form.`);
    throw unsupported(`it has ${issue.keys.map((key) => `"${key}"`).join(', ')}${where && ` in ${where}`}.`);
  }
  const lines = (commands: z.infer<typeof Commands> = []): string[] =>
    commands.map((command) =>
      typeof command === 'string' ? fill(command) : command.map(fill).map(shellWord).join(' '),
    );
  return {
    bootCommands: lines(data.bootcmd),
    files: (data.write_files ?? []).map((one) => ({
      path: fill(one.path),
      contents: decoded({ ...one, content: fill(one.content ?? '') }),
      mode: Number.parseInt(one.permissions ?? '644', 8),
      owner: one.owner,
      append: one.append === 'true',
    })),
    commands: lines(data.runcmd),
  };
}
