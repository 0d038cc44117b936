import { homedir } from 'node:os';
import { unescape } from 'node:querystring';
import { masker, type Redact } from '../answers/mask.ts';
import { redactor } from '../answers/redact.ts';
import { passwordInUrl } from '../answers/secrets.ts';
import type { ClusterStore } from '../clusters/store.ts';
import { loadSecrets } from '../credentials/index.ts';
import { readSettings } from '../settings/store.ts';
import { proxyUrl } from '../settings/problems.ts';
import { maskSecretShapes } from './secret-shapes.ts';

const SECRET_VARIABLE = /(PASSWORD|PASSPHRASE|SECRET|TOKEN|CREDENTIALS|_KEY)$/i;
/** A shorter value is more likely a switch, such as `true`, than a secret. */
const MIN_SECRET_LENGTH = 6;

async function ambientSecrets(): Promise<string[]> {
  const { values } = await readSettings().catch(() => ({ values: { proxy: '' } }));
  const variables = Object.entries({ ...process.env, proxy: proxyUrl(values.proxy ?? '')?.href });
  return variables.flatMap(([name, value = '']) => {
    const password = passwordInUrl(value);
    if (password) return [password, unescape(password)];
    return SECRET_VARIABLE.test(name) && value.length >= MIN_SECRET_LENGTH ? [value] : [];
  });
}

/** Secrets that cannot be loaded now are safe to skip: the run that had them masked them as it wrote its log. */
async function clusterRedactor(store: ClusterStore): Promise<Redact[]> {
  const record = await store.record().catch(() => undefined);
  if (!record) return [];
  return [await redactor(await loadSecrets(store, record).catch(() => record.answers))];
}

/** Masks the secrets that we know, in every encoding, then whatever looks like one, then the user's home folder. */
export async function supportRedactor(stores: readonly ClusterStore[]): Promise<Redact> {
  const home = homedir();
  const passes: Redact[] = [
    masker(await ambientSecrets()),
    ...(await Promise.all(stores.map(clusterRedactor))).flat(),
    maskSecretShapes,
    (text): string => (home.length > 1 ? text.replaceAll(`${home}/`, '~/') : text),
  ];
  return (text) => passes.reduce((sofar, pass) => pass(sofar), text);
}
