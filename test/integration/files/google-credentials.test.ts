// Slipway reads Google's credential files as Google's own library does. Both sign in at a stub on loopback.
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { testConnection } from '../../../electron/engine/answers/account.ts';
import { readDraft } from '../../../electron/engine/answers/answers-file.ts';
import { resolveDraft } from '../../../electron/engine/answers/resolve.ts';
import { GOOGLE_AUTH } from '../../../scripts/setup/python-tools.ts';
import { google, impersonating, KEY, LOGIN, PLACE } from '../../support/clouds/google.ts';
import { askPython, writeUserFiles } from '../../support/clouds/own-readers.ts';
import { proxyHere } from '../../support/clouds/provider-trial.ts';
import { TestHome } from '../../support/home.ts';

const FILE = 'application_default_credentials.json';
const [USUAL, ELSEWHERE] = [`.config/gcloud/${FILE}`, `elsewhere/${FILE}`];
const NAMED = { GOOGLE_APPLICATION_CREDENTIALS: 'named.json' };
const IN_PROJECT = { GOOGLE_CLOUD_PROJECT: 'trial-project' };

/** The files in a home, the variables that are paths within it, and the other variables. */
type Case = [files: Record<string, object>, paths?: object, variables?: object];

// A key's quota_project_id is left out: Python's library ignores it, while Slipway honours it as the controller's does.
const TAKEN: Record<string, Case> = {
  'a key': [{ 'named.json': KEY }, NAMED],
  'a named key before the login': [{ 'named.json': KEY, [USUAL]: LOGIN }, NAMED],
  'a key in the login’s place': [{ [USUAL]: KEY }],
  'the login': [{ [USUAL]: LOGIN }, {}, IN_PROJECT],
  'the login, with the project’s older variable': [{ [USUAL]: LOGIN }, {}, { GCLOUD_PROJECT: 'trial-project' }],
  'a login that bills no project': [{ [USUAL]: { ...LOGIN, quota_project_id: undefined } }, {}, IN_PROJECT],
  'a login with an address of its own, which is ignored': [
    { [USUAL]: { ...LOGIN, token_uri: 'https://other.test/token' } },
    {},
    IN_PROJECT,
  ],
  'the login in CLOUDSDK_CONFIG': [{ [USUAL]: KEY, [ELSEWHERE]: LOGIN }, { CLOUDSDK_CONFIG: 'elsewhere' }, IN_PROJECT],
  'a named login': [{ 'named.json': LOGIN }, NAMED, IN_PROJECT],
  'a login that impersonates': [{ [USUAL]: impersonating(LOGIN) }, {}, IN_PROJECT],
  'a key that impersonates': [{ 'named.json': impersonating(KEY) }, NAMED, IN_PROJECT],
};
const REFUSED: Record<string, Case> = {
  'no file': [{}, {}, IN_PROJECT],
  'a named file that is missing, beside a login': [{ [USUAL]: LOGIN }, NAMED, IN_PROJECT],
  'a login with no token': [{ [USUAL]: { ...LOGIN, refresh_token: undefined } }, {}, IN_PROJECT],
  'a login that has expired': [{ [USUAL]: { ...LOGIN, refresh_token: 'expired' } }, {}, IN_PROJECT],
  'an OAuth client’s file': [{ 'named.json': { installed: LOGIN } }, NAMED, IN_PROJECT],
  'an impersonation with no source': [{ [USUAL]: impersonating({}) }, {}, IN_PROJECT],
};

test('the same credentials sign in, for the same project, and the same are refused', async () => {
  await using home = new TestHome();
  const proxy = await proxyHere(google());
  const cases = Object.entries({ ...TAKEN, ...REFUSED });
  const environments = cases.map(([, [files, paths = {}, variables]], index) => {
    const texts = Object.entries(files).map(([name, content]) => [name, JSON.stringify(content, null, 2)]);
    const HOME = writeUserFiles(join(home.folder, String(index)), Object.fromEntries(texts));
    const inHome = Object.entries(paths).map(([name, path]) => [name, join(HOME, path)]);
    return { ...proxy.env, HOME, ...Object.fromEntries(inHome), ...variables };
  });
  const theirs = await askPython(GOOGLE_AUTH, home.folder, environments);

  const file = home.file('answers.json', JSON.stringify({ name: 'trial', platform: 'gcp', variables: PLACE }));
  async function ours(environment: NodeJS.ProcessEnv) {
    for (const name of ['HOME', 'CLOUDSDK_CONFIG']) vi.stubEnv(name, environment[name]);
    await testConnection(await resolveDraft(await readDraft(file), environment), new AbortController().signal);
    const { headers, url } = proxy.requests.at(-1)!;
    return {
      authorization: headers.authorization,
      billed: headers['x-goog-user-project'] ?? null,
      project: url.pathname.split('/').at(-1),
    };
  }
  for (const [index, [title]] of cases.entries()) {
    const outcome = await ours(environments[index]).catch((error) => ({ error: error.message }));
    const refused = { error: expect.any(String) };
    if (title in TAKEN) expect.soft(outcome, title).toEqual(theirs[index]);
    else expect.soft([outcome, theirs[index]], title).toEqual([refused, refused]);
  }
});
