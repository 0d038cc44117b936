import { InputError } from '../../../shared/common/errors.ts';

const PATH_PART = /^[a-z\d]+(([._]|__|-+)[a-z\d]+)*$/;

/** The address of a repository's API. As everywhere, a first part with no dot or port means Docker Hub. */
export function repositoryUrl(repository: string): URL {
  const parts = repository.split('/');
  const named = /[.:]|^localhost$/.test(parts[0] ?? '') ? parts.shift() : undefined;
  const host = named === undefined || named === 'docker.io' ? 'registry-1.docker.io' : named;
  const url = /^[\w.:[\]-]+$/.test(host) ? URL.parse(`https://${host}/v2/${parts.join('/')}/`) : null;
  if (url && parts.every((part) => PATH_PART.test(part))) return url;
  throw new InputError('invalid-repository', `${JSON.stringify(repository)} is not an image repository.`, {
    remedy: 'Give a host and a lower-case path, with no scheme or tag, such as registry.example.test/team.',
  });
}
