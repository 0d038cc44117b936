import { type FlagKinds, UsageError } from './arguments.ts';
import type { Call, HookCommand } from './command.ts';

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

const PORT_USAGE = '[--endpoints <a,b>] <port>[-<port>][/<protocol>] | icmp';
const PORT_FLAGS: FlagKinds = { endpoints: 'value' };

export const PORT_COMMANDS = {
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
} satisfies Record<string, HookCommand>;
