// In a shared VPC the provider makes no firewall rule, so the host project must have them.
import ipaddr from 'ipaddr.js';
import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import { type Finding, pass, warn } from '../../../../shared/common/checks.ts';
import { type PodNetwork, podNetworkOf } from '../kubeadm/questions.ts';
import { isRange, overlap } from '../ranges.ts';
import { nameIn } from './inventory.ts';
import { type ExistingNetwork, subnetsInUse } from './network-checks.ts';
import type { Session } from './session.ts';

const texts = z.array(z.string()).default([]);
const Rule = z.object({
  network: z.string(),
  direction: z.string().default('INGRESS'),
  disabled: z.boolean().default(false),
  allowed: z.array(z.object({ IPProtocol: z.string(), ports: texts })).default([]),
  sourceRanges: texts,
  sourceTags: texts,
  targetTags: texts,
  targetServiceAccounts: texts,
});
type Rule = z.infer<typeof Rule>;

/** The load balancer's proxies and its health checks come from here. */
const BALANCER_RANGES = ['35.191.0.0/16', '130.211.0.0/22'];
/** The API server, etcd and the kubelet. */
const KUBERNETES_TRAFFIC = ['tcp:6443', 'tcp:2379', 'tcp:2380', 'tcp:10250'];
const POD_TRAFFIC: Record<PodNetwork, string[]> = { calico: ['tcp:179', 'ipip'], flannel: ['udp:8472'], none: ['all'] };
const PROTOCOLS = new Map(Object.entries({ 4: 'ipip', 6: 'tcp', 17: 'udp' }));

interface Need {
  name: string;
  traffic: string[];
  targets: string[];
  ranges: string[];
  /** Where the sources are machines, their tags do as well as their ranges. */
  sourceTags?: string[];
}

function allows({ allowed }: Rule, traffic: string): boolean {
  const [protocol, port] = traffic.split(':');
  const holdsPort = (range: string): boolean => {
    const [first = 0, last = first] = range.split('-').map(Number);
    return first <= Number(port) && Number(port) <= last;
  };
  return allowed.some(({ IPProtocol, ports }) => {
    const own = PROTOCOLS.get(IPProtocol) ?? IPProtocol.toLowerCase();
    return own === 'all' || (own === protocol && (ports.length === 0 || ports.some(holdsPort)));
  });
}

function contains(outer: string, inner: string): boolean {
  return isRange(outer) && overlap(outer, inner) && ipaddr.parseCIDR(outer)[1] <= ipaddr.parseCIDR(inner)[1];
}

function isMet(rules: readonly Rule[], { traffic, targets, ranges, sourceTags }: Need): boolean {
  const admits = (fitting: Rule[]): boolean =>
    ranges.every((range) => fitting.some((rule) => rule.sourceRanges.some((own) => contains(own, range)))) ||
    Boolean(sourceTags?.every((tag) => fitting.some((rule) => rule.sourceTags.includes(tag))));
  const reaches = (rule: Rule, tag: string): boolean =>
    rule.targetTags.includes(tag) || rule.targetTags.length + rule.targetServiceAccounts.length === 0;
  return targets.every((tag) =>
    traffic.every((one) => admits(rules.filter((rule) => reaches(rule, tag) && allows(rule, one)))),
  );
}

/** It only warns, since a firewall policy or a rule by service account may let the traffic in. */
export async function checkFirewall(session: Session, answers: Answers, network: ExistingNetwork): Promise<Finding> {
  const { name, variables } = answers;
  const [controlPlanes, workers] = [`${name}-control-plane`, `${name}-node`];
  const machines = [controlPlanes, workers];
  const subnets = network.subnets.filter((subnet) => subnetsInUse(answers).includes(subnet.name));
  const needs: Need[] = [
    { name: `${name}-api-server`, traffic: ['tcp:6443'], targets: [controlPlanes], ranges: BALANCER_RANGES },
    {
      name: `${name}-machines`,
      traffic: [...KUBERNETES_TRAFFIC, ...POD_TRAFFIC[podNetworkOf(answers)]],
      targets: machines,
      ranges: subnets.map(({ ipCidrRange }) => ipCidrRange),
      sourceTags: machines,
    },
  ];
  // Every machine also has the cluster's name as a tag.
  const expanded = (tags: string[]): string[] => (tags.includes(name) ? [...tags, ...machines] : tags);
  const rules = (await session.list('compute', `${network.home}/global/firewalls`, 'items', Rule))
    .filter((rule) => nameIn(rule.network) === network.name && rule.direction === 'INGRESS' && !rule.disabled)
    .map((rule) => ({ ...rule, targetTags: expanded(rule.targetTags), sourceTags: expanded(rule.sourceTags) }));
  const unmet = needs.filter((need) => !isMet(rules, need));
  if (unmet.length === 0) return pass('The host project’s rules let in the load balancer and the other machines.');

  const commands = unmet.map(({ name: rule, traffic, targets, ranges, sourceTags }) => {
    const from = sourceTags
      ? `--allow all --source-tags ${sourceTags.join()}`
      : `--allow ${traffic.join()} --source-ranges ${ranges.join()}`;
    return `gcloud compute firewall-rules create ${rule} --project ${variables.GCP_NETWORK_PROJECT} --network ${network.name} ${from} --target-tags ${targets.join()}`;
  });
  const what = unmet.map(
    ({ traffic, sourceTags }) =>
      `${traffic.join(', ')} from ${sourceTags ? 'the other machines' : 'the load balancer'}`,
  );
  const detail = `The rules of ${network.name} do not let in all of ${what.join(', nor ')}. In a shared VPC the provider makes none.`;
  const fix = 'Unless a firewall policy allows this, have the host project’s administrator add the rules first.';
  return { ...warn('GCP_NETWORK_PROJECT', detail, fix), command: commands.join(' && ') };
}
