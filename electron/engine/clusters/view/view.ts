// A cluster's Cluster API objects, and the references between them.
import {
  CONTROL_PLANE_LABEL,
  type ContractReference,
  DEPLOYMENT_NAME_LABEL,
  isCluster,
  MACHINE,
  MACHINE_DEPLOYMENT,
  MACHINE_POOL,
  POOL_LABEL,
} from '../../../../shared/node/kube/cluster-api.ts';
import { groupOf, type Kind, type KubeCondition, type KubeObject } from '../../../../shared/node/kube/objects.ts';
import type { ReportedFailure } from '../../platforms/provider-crd.ts';

export const RESOURCE_SET: Kind = { apiVersion: 'addons.cluster.x-k8s.io/v1beta2', kind: 'ClusterResourceSet' };
export const MACHINE_KINDS = [MACHINE, MACHINE_DEPLOYMENT, MACHINE_POOL, RESOURCE_SET];

/** Only the v1beta1 contract has `severity`. */
export type AnyCondition = KubeCondition & { severity?: string };

export interface MachineSpec {
  version?: string;
  providerID?: string;
  failureDomain?: string;
  infrastructureRef?: ContractReference;
  bootstrap?: { configRef?: ContractReference };
}

export interface TopologyPool {
  name: string;
  replicas?: number;
}

/** Any Cluster API object, with the fields that we read from whichever kind has them. */
export interface CapiObject extends KubeObject {
  spec: MachineSpec & {
    paused?: boolean;
    replicas?: number;
    controlPlaneRef?: ContractReference;
    controlPlaneEndpoint?: { host?: string; port?: number };
    machineTemplate?: MachineSpec & { spec?: MachineSpec };
    template?: { spec?: MachineSpec };
    clusterSelector?: { matchLabels?: Record<string, string> };
    kubeadmConfigSpec?: {
      clusterConfiguration?: { etcd?: { external?: object } };
      files?: { path: string; content?: string }[];
    };
    // These three are for a platform with a fleet.
    address?: string;
    pool?: string;
    usedHosts?: { address: string; abandoned?: boolean }[];
    topology?: {
      version: string;
      variables?: unknown[];
      workers?: { machineDeployments?: TopologyPool[]; machinePools?: TopologyPool[] };
    };
  };
  status?: {
    conditions?: AnyCondition[];
    deprecated?: { v1beta1?: { conditions?: AnyCondition[]; failureMessage?: string } };
    failureMessage?: string;
    failure?: ReportedFailure;
    observedGeneration?: number;
    initialization?: Record<string, boolean | undefined>;
    ready?: boolean;
    version?: string;
    replicas?: number;
    readyReplicas?: number;
    upToDateReplicas?: number;
    certificatesExpiryDate?: string;
    nodeRef?: { name: string };
    nodeRefs?: { name: string }[];
  };
}

export function isKind(object: Kind, kind: Kind): boolean {
  return object.kind === kind.kind && groupOf(object) === groupOf(kind);
}

export function titleOf({ kind, metadata }: KubeObject): string {
  return `${kind}/${metadata.name}`;
}

/** A pool goes by the name that the answers give it, or in a topology the Cluster. */
export function poolName({ metadata }: CapiObject): string {
  const labels = metadata.labels ?? {};
  return (
    labels[POOL_LABEL] ??
    labels['topology.cluster.x-k8s.io/deployment-name'] ??
    labels['topology.cluster.x-k8s.io/pool-name'] ??
    metadata.name
  );
}

export function referencesOf({ spec }: CapiObject): ContractReference[] {
  // The objects of some providers have no spec.
  return [spec?.infrastructureRef, spec?.controlPlaneRef].filter((ref) => ref !== undefined);
}

/** One moment's objects. A system holds one Cluster. */
export class ClusterView {
  readonly objects: readonly CapiObject[];
  readonly cluster: CapiObject | undefined;
  readonly #named: Map<string, CapiObject[]>;

  constructor(objects: readonly CapiObject[]) {
    this.objects = objects.toSorted((a, b) => a.metadata.name.localeCompare(b.metadata.name));
    this.cluster = objects.find((object) => isCluster(object));
    this.#named = Map.groupBy(objects, ({ metadata }) => metadata.name);
  }

  get infrastructure(): CapiObject | undefined {
    return this.referredTo(this.cluster?.spec.infrastructureRef);
  }

  get controlPlane(): CapiObject | undefined {
    return this.referredTo(this.cluster?.spec.controlPlaneRef);
  }

  /** The groups of workers. */
  get pools(): CapiObject[] {
    return [...this.ofKind(MACHINE_DEPLOYMENT), ...this.ofKind(MACHINE_POOL)];
  }

  get machines(): CapiObject[] {
    return this.ofKind(MACHINE);
  }

  /** The infrastructure provider's objects. */
  get provided(): CapiObject[] {
    return this.objects.filter((object) => groupOf(object).startsWith('infrastructure.'));
  }

  ofKind(kind: Kind): CapiObject[] {
    return this.objects.filter((object) => isKind(object, kind));
  }

  referredTo(ref: ContractReference | undefined): CapiObject | undefined {
    return (
      ref && this.#named.get(ref.name)?.find((object) => object.kind === ref.kind && groupOf(object) === ref.apiGroup)
    );
  }

  /** Of the control plane or of a pool. */
  machinesOf(owner: CapiObject): CapiObject[] {
    if (owner === this.controlPlane)
      return this.machines.filter(({ metadata }) => metadata.labels?.[CONTROL_PLANE_LABEL] !== undefined);
    const label = isKind(owner, MACHINE_POOL) ? 'cluster.x-k8s.io/pool-name' : DEPLOYMENT_NAME_LABEL;
    return this.machines.filter(({ metadata }) => metadata.labels?.[label] === owner.metadata.name);
  }
}
