// Where a unit listens, and where others reach it.
import { subnetOf } from '../relations/addresses.ts';
import type { HookContext } from '../uniter/context.ts';
import { oneOf } from './arguments.ts';
import type { Call, HookCommand } from './command.ts';
import { RELATION_FLAGS, relationOf } from './relations.ts';

/** A unit has no address of its own until its pod runs. */
async function addressesOf({ host, data, signal }: HookContext): Promise<{ bind?: string; ingress?: string }> {
  const { address } = host.view();
  data.knownAddress ??= address ?? '';
  return { bind: address, ingress: (await host.serviceAddress(signal)) ?? address };
}

async function networkGet(call: Call): Promise<unknown> {
  const { context, positionals, values, switches } = call;
  const [binding = ''] = positionals;
  if (values.has('relation')) await relationOf(call);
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

export const BINDING_COMMANDS = {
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
