// The environment of a program on a node, or in a pod, that must reach the outside through the cluster's proxy.
import type { Answers } from './answers.ts';
import { withoutEmpty } from './maps.ts';

/** A cloud's metadata service is link-local, and its machines have private addresses. */
const DIRECT = ['localhost', '127.0.0.0/8', '169.254.0.0/16', '10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16'];
const CLUSTER_DOMAINS = ['.svc', '.cluster.local'];

/** Empty without a proxy. `answers` come with their defaults, and `direct` is what else needs no proxy. */
export function proxyEnvironment(
  { proxy = {}, variables }: Answers,
  direct: readonly string[] = [],
): { name: string; value: string }[] {
  if (!proxy.http && !proxy.https) return [];
  const own = [variables.POD_CIDR, variables.SERVICE_CIDR, ...CLUSTER_DOMAINS, ...direct];
  const NO_PROXY = [...new Set([...DIRECT, ...own, ...(proxy.noProxy ?? [])])].filter(Boolean).join(',');
  const values = withoutEmpty({ HTTP_PROXY: proxy.http, HTTPS_PROXY: proxy.https, NO_PROXY });
  return Object.entries(values).map(([name, value]) => ({ name, value }));
}
