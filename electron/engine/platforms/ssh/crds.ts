// The ssh provider's three kinds, on Cluster API's v1beta2 contract.
import { HOST_ROLES } from '../../../../shared/common/answers.ts';
import { MAX_HOSTS, type PlacedHost } from '../../../../shared/common/hosts.ts';
import type { Kind, KubeCondition, KubeObject, Manifest } from '../../../../shared/node/kube/objects.ts';
import {
  crd,
  fixed,
  flag,
  PROVIDER_VERSION,
  record,
  type ReportedFailure,
  type Schema,
  text,
} from '../provider-crd.ts';

const apiVersion = `infrastructure.cluster.x-k8s.io/${PROVIDER_VERSION}`;
export const SSH_CLUSTER: Kind = { apiVersion, kind: 'SSHCluster' };
export const SSH_MACHINE: Kind = { apiVersion, kind: 'SSHMachine' };
export const SSH_MACHINE_TEMPLATE: Kind = { apiVersion, kind: 'SSHMachineTemplate' };

/** On an SSHMachine, or on the SSHCluster for all: cleaning a host also removes its volumes, which otherwise stay. */
export const DESTROY_STORAGE = 'ssh.cluster.x-k8s.io/destroy-storage';
/** On an SSHMachine, or on the SSHCluster for all: a host that cannot be reached is let go without being cleaned. */
export const ABANDON_UNREACHABLE = 'ssh.cluster.x-k8s.io/abandon-unreachable';

/** A host that may hold something of the cluster's. */
export interface UsedHost {
  address: string;
  /** It was let go uncleaned. It is taken only when no other host is free, and is cleaned first. */
  abandoned?: boolean;
}

/** The hosts, and the address that their control planes share. */
export interface SSHCluster extends KubeObject {
  spec: {
    /** The id that marks the hosts as this cluster's. */
    owner?: string;
    /** A machine takes the first free host of its group. */
    hosts: PlacedHost[];
    /** The provider writes it, before it changes a host. It is not in the status, which a move leaves out. */
    usedHosts?: UsedHost[];
    /** Left out, the provider takes the address of the one control plane. */
    controlPlaneEndpoint?: { host: string; port: number };
    /** The control planes hold the endpoint's address themselves. */
    virtualIP?: boolean;
  };
  status?: { initialization?: { provisioned?: boolean }; conditions?: KubeCondition[]; failure?: ReportedFailure };
}

/** One host, for as long as it is a node. */
export interface SSHMachine extends KubeObject {
  spec: {
    /** Absent for a control plane. */
    pool?: string;
    /** The host that it has claimed. */
    address?: string;
    /** Set once kubeadm has finished there. */
    providerID?: string;
  };
  status?: {
    initialization?: { provisioned?: boolean };
    addresses?: { type: 'Hostname' | 'InternalIP'; address: string }[];
    conditions?: KubeCondition[];
    failure?: ReportedFailure;
  };
}

export function sshCrds(): Manifest[] {
  const list = (items: Schema, extra: Schema = {}): Schema => ({ type: 'array', items, ...extra });
  const byAddress = (properties: Record<string, Schema>, ...required: string[]): Schema =>
    list(record({ address: text, ...properties }, { required: ['address', ...required] }), {
      'x-kubernetes-list-type': 'map',
      'x-kubernetes-list-map-keys': ['address'],
      maxItems: MAX_HOSTS,
    });
  const cluster = record({
    owner: { ...text, ...fixed },
    hosts: {
      ...byAddress({ role: { ...text, enum: HOST_ROLES }, pool: text, name: text, nodeAddress: text }, 'role'),
      default: [],
    },
    usedHosts: byAddress({ abandoned: flag }),
    controlPlaneEndpoint: record({ host: text, port: { type: 'integer' } }, { required: ['host', 'port'] }),
    virtualIP: flag,
  });
  const initialization = record({ provisioned: flag });
  const machine = record({ pool: text, address: { ...text, ...fixed }, providerID: text });
  const addresses = list(record({ type: text, address: text }));
  const anything = record({}, { 'x-kubernetes-preserve-unknown-fields': true });
  const template = record({ template: record({ metadata: anything, spec: { ...machine, default: {} } }) });
  return [
    crd(SSH_CLUSTER, 'infrastructure-ssh', 'Ready', cluster, { initialization, failure: anything }),
    crd(SSH_MACHINE, 'infrastructure-ssh', 'Ready', machine, { initialization, addresses, failure: anything }),
    crd(SSH_MACHINE_TEMPLATE, 'infrastructure-ssh', 'Ready', template, {}),
  ];
}
