// containerd stores an image under any name, but the kubelet looks each one up in its full form. A single name in
// another form makes the image fail under all its names.
const PATH_PART = /^[a-z\d]+(([._]|__|-+)[a-z\d]+)*$/;
const HOST = /^([a-z\d]([a-z\d.-]*[a-z\d])?|\[[a-f\d:]+\])(:\d+)?$/i;
const REFERENCE = /^([^@]+?)(?::(\w[\w.-]{0,127}))?(?:@(sha\d+:[a-f\d]{64,}))?$/;
/** The runtime adds each image's id as a name. */
const IMAGE_ID = /^(sha256:)?[a-f\d]{64}$/;
const MAX_LENGTH = 512;

/** `app` is `docker.io/library/app:latest`. Nothing for what no pod could ask for by name. */
export function fullImageName(name: string): string | undefined {
  if (name.length > MAX_LENGTH || IMAGE_ID.test(name)) return undefined;
  const [, repository = '', tag = 'latest', digest] = REFERENCE.exec(name) ?? [];
  const parts = repository.split('/');
  const named = parts.length > 1 && /[.:A-Z]|^localhost$/.test(parts[0] ?? '') ? parts.shift() : undefined;
  const host = named === undefined || named === 'index.docker.io' ? 'docker.io' : named;
  if (host === 'docker.io' && parts.length === 1) parts.unshift('library');
  if (!HOST.test(host) || !parts.every((part) => PATH_PART.test(part))) return undefined;
  return `${host}/${parts.join('/')}${digest ? `@${digest}` : `:${tag}`}`;
}

/** Gives each of a node's images its full name. Only one that was just `loaded` takes that name from another. */
export async function repairImageNames(
  ctr: (args: readonly string[]) => Promise<string[]>,
  loaded: readonly string[] = [],
): Promise<void> {
  const names = await ctr(['images', 'list', '--quiet']);
  for (const name of names) {
    const full = fullImageName(name);
    if (!full || full === name) continue;
    if (loaded.includes(name) || !names.includes(full)) await ctr(['images', 'tag', '--local', '--force', name, full]);
    await ctr(['images', 'remove', name]);
  }
}
