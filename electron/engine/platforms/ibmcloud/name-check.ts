// The provider takes over a VPC, a subnet or a load balancer of the name that it wants, anywhere in the region.
import { block } from '../cloud/findings.ts';
import { cannotLook, nameFinding, specIn } from '../cloud/name-check.ts';
import type { NameCheck } from '../ibm/iam.ts';
import { vpcOf } from './questions.ts';
import { type Collection, namesIn } from './vpc-api.ts';

interface Spec {
  region: string;
  vpc: string;
  controlPlaneLoadBalancer: { name?: string };
  /** With this, the provider deletes only what it made itself. */
  network: object;
}

export const checkName: NameCheck = async (session, answers, objects, signal) => {
  const { name, variables } = answers;
  const spec = specIn<Spec>(objects, 'IBMVPCCluster');
  const region = spec?.region ?? variables.IBMVPC_REGION;
  if (!region) return cannotLook(answers, 'Slipway cannot tell the region from the template.');
  const find = async (collection: Collection, isWanted: (one: string) => boolean): Promise<string | undefined> =>
    (await namesIn(session, region, collection, signal)).find(isWanted);

  const balancers = [spec?.controlPlaneLoadBalancer?.name ?? `${name}-load-balancer`, `${name}-lb-public`];
  const [vpc, subnet, balancer] = await Promise.all([
    find('vpcs', (one) => !spec?.network && one === (spec?.vpc ?? vpcOf(answers))),
    find('subnets', (one) => one === `${name}-subnet` || one.startsWith(`${name}-subnet-${region}-`)),
    find('load_balancers', (one) => balancers.includes(one)),
  ]);
  const taken = subnet ?? balancer;
  if (taken || !vpc) return nameFinding(answers, region, taken);
  return block(
    'IBMVPC_NAME',
    `The region already has a VPC called ${vpc}, which would be deleted with the cluster.`,
    'Give the VPC a new name, with IBMVPC_NAME or in your template.',
  );
};
