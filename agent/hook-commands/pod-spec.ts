import type { HookContext } from '../uniter/context.ts';
import type { PodSpecs } from '../uniter/host.ts';
import { type HookCommand, readText, unsupported } from './command.ts';

async function podSpecsOf(context: HookContext): Promise<PodSpecs> {
  if (!context.host.podSpecs) throw new Error('not supported: this charm does not run its workload from a pod spec');
  await context.requireLeader();
  return context.host.podSpecs;
}

const set: HookCommand = {
  usage: '[--file <path>] [--k8s-resources <path>]',
  flags: { file: 'value', 'k8s-resources': 'value' },
  takes: [0, 0],
  async run(call) {
    const { context, values } = call;
    const podSpecs = await podSpecsOf(context);
    const resourcesPath = values.get('k8s-resources');
    const text = {
      spec: await readText(call, values.get('file') ?? '-'),
      resources: resourcesPath ? await readText(call, resourcesPath) : undefined,
    };
    podSpecs.validate(text, context.application);
    context.podSpec = text;
  },
};

const get: HookCommand = {
  usage: '',
  takes: [0, 0],
  async run({ context }) {
    const podSpecs = await podSpecsOf(context);
    return (context.podSpec ?? podSpecs.current())?.spec.replace(/\n$/, '') ?? '';
  },
};

const raw = unsupported('raw Kubernetes specs are not run; use pod-spec-set');

export const POD_SPEC_COMMANDS = {
  'pod-spec-set': set,
  'k8s-spec-set': set,
  'pod-spec-get': get,
  'k8s-spec-get': get,
  'k8s-raw-set': raw,
  'k8s-raw-get': raw,
};
