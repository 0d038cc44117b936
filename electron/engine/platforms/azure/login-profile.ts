// The subscriptions that `az login` has recorded. The file holds no token.
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { parseJson } from '../../../../shared/common/json.ts';
import type { FoundAccount } from '../../../../shared/common/platforms.ts';
import { readUserText } from '../../../../shared/node/storage/user-files.ts';
import { ENVIRONMENTS } from './environments.ts';
import { sameName } from './names.ts';
import { WITH_LOGIN } from './questions.ts';

const MAX_BYTES = 8 * 1024 * 1024;
const SERVICE_PRINCIPAL = ['AZURE_CLIENT_ID', 'AZURE_CLIENT_SECRET', 'AZURE_CLIENT_CERTIFICATE_PATH'];

const Profile = z.object({ subscriptions: z.array(z.unknown()) });
const Entry = z.object({
  id: z.string(),
  name: z.string(),
  state: z.string(),
  isDefault: z.boolean(),
  tenantId: z.string(),
  environmentName: z.string(),
  user: z.object({ name: z.string() }),
});

interface Login extends FoundAccount {
  isDefault: boolean;
}

/** The default comes first. As for `az` itself, a file that cannot be read means that nobody is signed in. */
async function loginsIn(env: NodeJS.ProcessEnv): Promise<Login[]> {
  const source = join(env.AZURE_CONFIG_DIR || join(env.HOME || homedir(), '.azure'), 'azureProfile.json');
  const text = await readUserText(source, 'a profile', MAX_BYTES).catch(() => undefined);
  const entries = Profile.safeParse(parseJson(text)).data?.subscriptions ?? [];
  return entries
    .flatMap((entry) => Entry.safeParse(entry).data ?? [])
    .toSorted((one, other) => Number(other.isDefault) - Number(one.isDefault))
    .flatMap(({ id, name, state, isDefault, tenantId, environmentName, user }) => {
      const cloud = Object.keys(ENVIRONMENTS).find((key) => ENVIRONMENTS[key]?.cliName === environmentName);
      // A login to a tenant with no subscription is recorded under the tenant's own id.
      if (!cloud || id === tenantId || ['Disabled', 'Deleted'].includes(state)) return [];
      const variables = {
        CLUSTER_IDENTITY_TYPE: WITH_LOGIN,
        AZURE_TENANT_ID: tenantId,
        AZURE_SUBSCRIPTION_ID: id,
        AZURE_ENVIRONMENT: cloud,
      };
      return [{ label: `az login of ${user.name}, in "${name}"`, source, variables, isDefault }];
    });
}

export async function findLogins(env: NodeJS.ProcessEnv): Promise<FoundAccount[]> {
  return (await loginsIn(env)).map(({ label, source, variables }) => ({ label, source, variables }));
}

/** The subscription that is named, or else the default of `az`. Nothing if the user has begun another sign-in. */
export async function loginAnswers(
  known: Record<string, string>,
  env: NodeJS.ProcessEnv,
): Promise<Record<string, string>> {
  const { CLUSTER_IDENTITY_TYPE: type, AZURE_SUBSCRIPTION_ID: subscription } = known;
  if (type ? type !== WITH_LOGIN : SERVICE_PRINCIPAL.some((variable) => known[variable])) return {};
  const agrees = ({ variables, isDefault }: Login): boolean =>
    (isDefault || Boolean(subscription)) &&
    Object.entries(variables).every(([variable, value]) => !known[variable] || sameName(known[variable], value));
  return (await loginsIn(env)).find(agrees)?.variables ?? {};
}
