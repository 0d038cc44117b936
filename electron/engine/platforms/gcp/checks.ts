import type { Answers } from '../../../../shared/common/answers.ts';
import { block, type CheckResult } from '../../../../shared/common/checks.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import { checked } from '../cloud/findings.ts';
import { checkFirewall } from './firewall-check.ts';
import { checkImages, checkMachineTypes, placementOf } from './machine-checks.ts';
import { checkNetwork, findNetwork } from './network-checks.ts';
import { checkQuota } from './quota-check.ts';
import { checkRights } from './rights-check.ts';
import { checkControlPlaneRights, checkServiceAccounts } from './service-account-check.ts';
import type { Session } from './session.ts';

function templateChecks({ credentials }: Session, objects: readonly Manifest[]): CheckResult[] {
  const isGke = objects.some(({ kind }) => kind.startsWith('GCPManagedControlPlane'));
  if (!isGke || credentials.file.type === 'service_account') return [];
  const detail =
    'The provider makes a GKE cluster’s kubeconfig for the service account in its key, and these credentials are no key.';
  return [{ id: 'gcp-gke', title: 'GKE', ...block('GCP_KEY_FORM', detail, 'Sign in with a service account’s key.') }];
}

export async function runChecks(
  session: Session,
  answers: Answers,
  objects: readonly Manifest[],
): Promise<CheckResult[]> {
  // A template of the user's chooses its machines and its network in its own way.
  if (answers.template) return templateChecks(session, objects);
  const [placement, network] = [placementOf(session, answers), findNetwork(session, answers)];
  const results = await Promise.all([
    checked('gcp-machine-types', 'Machine types', async () => checkMachineTypes(await placement, answers)),
    checked('image', 'Image', async () => checkImages(session, answers, await placement.catch(() => undefined))),
    checked('network', 'Network', async () => checkNetwork(session, answers, await network)),
    checked('gcp-firewall', 'Firewall rules', async () => {
      const shared = answers.variables.GCP_NETWORK_PROJECT ? await network : undefined;
      return shared && checkFirewall(session, answers, shared);
    }),
    checked('gcp-quota', 'Quota', async () => {
      const found = await placement;
      return found && checkQuota(session, answers, found, !(await network) && !answers.variables.GCP_SUBNET_NAME);
    }),
    checked('gcp-rights', 'Your rights', async () => checkRights(session, answers, await network)),
    checked('gcp-service-accounts', 'Service accounts', () => checkServiceAccounts(session, answers)),
    checked('gcp-control-plane-rights', 'Control planes’ rights', () => checkControlPlaneRights(session, answers)),
  ]);
  return results.flat();
}
