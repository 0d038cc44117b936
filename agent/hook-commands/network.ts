import { isIPv6 } from 'node:net';
import type { HookContext } from '../uniter/context.ts';
import { type FlagKinds, oneOf, UsageError } from './arguments.ts';
import type { Call, HookCommand } from './command.ts';
import { refuseRelation, RELATION_FLAGS } from './relations.ts';

interface PortRange {
  protocol: string;
  from: number;
  to: number;
  /** `80/tcp`, `80-90/udp` or `icmp`. */
  text: string;
}

export function parsePortRange(spec: string): PortRange {
  if (spec.toLowerCase() === 'icmp') return { protocol: 'icmp', from: 0, to: 0, text: 'icmp' };
  const [, first, last = first, protocol = 'tcp'] = /^(\d+)(?:-(\d+))?(?:\/(tcp|udp))?$/.exec(spec.toLowerCase()) ?? [];
  const [from, to] = [Number(first), Number(last)];
  if (!(from >= 1 && from <= to && to <= 65_535))
    throw new UsageError(`invalid port "${spec}": expected 80, 80/tcp, 80-90/udp or icmp, with ports from 1 to 65535`);
  return { protocol, from, to, text: `${from === to ? from : `${from}-${to}`}/${protocol}` };
}

function changePort({ context, positionals: [spec = ''], values }: Call, open: boolean): void {
  const { data, application } = context;
  const range = parsePortRange(spec);
  const named = (values.get('endpoints') ?? '').split(',').flatMap((name) => name.trim() || []);
  const all = application.charm.info.endpoints;
  const unknown = named.find((name) => !all.includes(name));
  if (unknown) throw new Error(`the charm has no endpoint "${unknown}"`);

  const others = data.ports.filter((port) => port.range !== range.text);
  const clash = others
    .map((port) => parsePortRange(port.range))
    .find(({ protocol, from, to }) => protocol === range.protocol && from <= range.to && to >= range.from);
  if (clash) throw new Error(`cannot ${open ? 'open' : 'close'} ${range.text}: it overlaps ${clash.text}`);

  const before = data.ports.find((port) => port.range === range.text)?.endpoints;
  let endpoints: string[];
  if (open) {
    endpoints = named.length === 0 || before?.length === 0 ? [] : [...new Set([...(before ?? []), ...named])];
  } else {
    endpoints = (before?.length === 0 ? all : (before ?? [])).filter((name) => named.length && !named.includes(name));
  }
  const kept = open || endpoints.length > 0 ? [{ range: range.text, endpoints: endpoints.toSorted() }] : [];
  data.ports = [...others, ...kept].sort((a, b) => a.range.localeCompare(b.range, 'en', { numeric: true }));
}

/** A unit has no address of its own until its pod runs. */
async function addressesOf({ host, data, signal }: HookContext): Promise<{ bind?: string; ingress?: string }> {
  const { address } = host.view();
  data.knownAddress ??= address ?? '';
  return { bind: address, ingress: (await host.serviceAddress(signal)) ?? address };
}

function subnetOf(address: string): string {
  return `${address}/${isIPv6(address) ? 128 : 32}`;
}

async function networkGet(call: Call): Promise<unknown> {
  const { context, positionals, values, switches } = call;
  const [binding = ''] = positionals;
  if (values.has('relation')) refuseRelation(call);
  if (![...context.application.charm.info.endpoints, 'juju-info'].includes(binding))
    throw new Error(`no network config found for binding "${binding}"`);

  const { bind, ingress } = await addressesOf(context);
  const ingresses = ingress ? [ingress] : [];
  const parts: Record<string, unknown> = {
    'primary-address': bind ?? '',
    'bind-address': bind ?? '',
    'ingress-address': ingress ?? '',
    'egress-subnets': ingresses.map(subnetOf),
  };
  const asked = Object.entries(parts).filter(([name]) => switches.has(name));
  if (asked.length > 0) return asked.length === 1 ? asked[0]?.[1] : Object.fromEntries(asked);
  const addresses = bind ? [{ hostname: '', value: bind, cidr: subnetOf(bind) }] : [];
  return {
    'bind-addresses': bind ? [{ 'mac-address': '', 'interface-name': '', addresses }] : [],
    'ingress-addresses': ingresses,
    'egress-subnets': parts['egress-subnets'],
  };
}

const PORT_USAGE = '[--endpoints <a,b>] <port>[-<port>][/<protocol>] | icmp';
const PORT_FLAGS: FlagKinds = { endpoints: 'value' };

export const NETWORK_COMMANDS = {
  'open-port': { usage: PORT_USAGE, flags: PORT_FLAGS, takes: [1, 1], run: (call) => changePort(call, true) },
  'close-port': { usage: PORT_USAGE, flags: PORT_FLAGS, takes: [1, 1], run: (call) => changePort(call, false) },
  'opened-ports': {
    usage: '[--endpoints]',
    flags: { endpoints: 'switch' },
    takes: [0, 0],
    run: ({ context, switches }) =>
      context.data.ports.map(({ range, endpoints }) =>
        switches.has('endpoints') ? `${range} (${endpoints.join(',') || '*'})` : range,
      ),
  },
  'network-get': {
    usage: '<binding> [-r <id>] [--bind-address] [--ingress-address] [--egress-subnets]',
    flags: {
      ...RELATION_FLAGS,
      'primary-address': 'switch',
      'bind-address': 'switch',
      'ingress-address': 'switch',
      'egress-subnets': 'switch',
    },
    takes: [1, 1],
    run: networkGet,
  },
  'unit-get': {
    usage: 'private-address | public-address',
    takes: [1, 1],
    async run({ context, positionals: [setting = ''] }) {
      const wanted = oneOf('setting', setting, ['private-address', 'public-address']);
      const { bind, ingress } = await addressesOf(context);
      return (wanted === 'private-address' ? (bind ?? ingress) : ingress) ?? '';
    },
  },
} satisfies Record<string, HookCommand>;
