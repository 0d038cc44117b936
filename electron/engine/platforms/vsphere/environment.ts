// The variables of govc, and of clusterctl.
import { withoutEmpty } from '../../../../shared/common/maps.ts';
import { answersIn, type FoundAccount } from '../../../../shared/common/platforms.ts';
import { QUESTIONS } from './questions.ts';
import { parseServer } from './server.ts';

type Variables = Record<string, string>;

const PLACES = ['DATACENTER', 'DATASTORE', 'NETWORK', 'RESOURCE_POOL', 'FOLDER'];

function unescaped(text: string | undefined): string | undefined {
  try {
    return text && decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** GOVC_INSECURE has no counterpart: the certificate is always checked. */
function govcAnswers(env: NodeJS.ProcessEnv): Variables {
  const [, user, password, address = ''] =
    /^(?:https:\/\/)?(?:([^:]*)(?::(.*))?@)?([^@]*)$/s.exec(env.GOVC_URL ?? '') ?? [];
  return withoutEmpty({
    VSPHERE_SERVER: parseServer(address)?.host,
    VSPHERE_USERNAME: env.GOVC_USERNAME || unescaped(user),
    VSPHERE_PASSWORD: env.GOVC_PASSWORD || unescaped(password),
    ...Object.fromEntries(PLACES.map((place) => [`VSPHERE_${place}`, env[`GOVC_${place}`]])),
  });
}

/** Govc's settings are for its own vCenter and user, so they fill in nothing for another. */
export function discover(known: Variables, env: NodeJS.ProcessEnv): Variables {
  const govc = govcAnswers(env);
  const server = known.VSPHERE_SERVER && parseServer(known.VSPHERE_SERVER)?.host;
  if (env.GOVC_URL && known.VSPHERE_SERVER && server !== govc.VSPHERE_SERVER) return {};
  const [user, govcUser] = [known.VSPHERE_USERNAME, govc.VSPHERE_USERNAME];
  if (user && govcUser && user.toLowerCase() !== govcUser.toLowerCase()) delete govc.VSPHERE_PASSWORD;
  return govc;
}

export function findAccounts(env: NodeJS.ProcessEnv): FoundAccount[] {
  const own = answersIn(env, QUESTIONS);
  return Object.entries({ 'VSPHERE_*': own, 'GOVC_*': govcAnswers(env) }).flatMap(([family, variables]) => {
    const server = parseServer(variables.VSPHERE_SERVER ?? '')?.host;
    const label = [variables.VSPHERE_USERNAME, server].filter(Boolean).join(' on ');
    return server ? [{ label, source: `the environment (${family})`, variables }] : [];
  });
}
