// Service accounts with their roles. A cluster-wide name starts with the model's, so that models do not collide.
import { binding, type Kind, type Manifest, ROLE, SERVICE_ACCOUNT } from '../../shared/node/kube/objects.ts';
import type { SpecAccount } from '../podspec/schema.ts';
import { type Blueprint, clusterWide, inModel } from './blueprint.ts';

const rbac = (kind: string): Kind => ({ ...ROLE, kind });

function accountObjects({ conf }: Blueprint, account: string, given: SpecAccount): Manifest[] {
  const { automountServiceAccountToken, roles } = given;
  const subject = { name: account, namespace: conf.modelName };
  return [
    inModel(conf, SERVICE_ACCOUNT, { name: account }, { automountServiceAccountToken }),
    ...roles.flatMap(({ name: ownName, global, rules }, index) => {
      const [make, kind, prefix] = global ? [clusterWide, 'ClusterRole', `${conf.modelName}-`] : [inModel, 'Role', ''];
      const name = prefix + (ownName ?? `${account}${index || ''}`);
      const bindingName = ownName ? `${prefix}${account}-${ownName}` : name;
      return [
        make(conf, rbac(kind), { name }, { rules }),
        make(conf, rbac(`${kind}Binding`), { name: bindingName }, binding({ kind, name }, subject)),
      ];
    }),
  ];
}

export function accountsOf(blueprint: Blueprint): Manifest[] {
  const { application, spec } = blueprint;
  return [
    ...(spec.serviceAccount ? accountObjects(blueprint, application.name, spec.serviceAccount) : []),
    ...spec.kubernetesResources.serviceAccounts.flatMap((one) => accountObjects(blueprint, one.name, one)),
  ];
}
