import { endText, type RelationView } from '../../../shared/common/models/relations.ts';
import type { ApplicationView, ModelOverview } from '../../../shared/common/models/views.ts';
import { noSuchModel } from '../../engine/models/open-model.ts';
import { listContexts } from '../../../shared/node/kube/load-kubeconfig.ts';
import { listModels } from '../../engine/models/views/list-models.ts';
import { readModel } from '../../engine/models/views/watch-model.ts';
import { targetOf, type TargetOptions } from '../grammar/target.ts';
import { type Invocation, withinLimit } from '../invocation.ts';
import { paragraphs, table } from '../terminal/table.ts';
import { volumeTable } from './volume-table.ts';

const MODEL_HEADER = ['MODEL', 'STATUS', 'OPERATOR', 'VERSION', 'MADE BY'];

function modelRow({ name, standing, ready, version, madeBy }: ModelOverview): string[] {
  return [name, standing.message, ready ? 'ready' : 'not ready', version, madeBy];
}

function applicationRow({ name, madeBy, operator, wanted, standing, units }: ApplicationView): string[] {
  const running = units.filter(({ agent }) => agent.state !== 'lost');
  return [
    name,
    wanted?.dying ? 'removing' : standing.status,
    wanted ? `${running.length}/${wanted.scale}` : '-',
    wanted?.charm.name ?? '-',
    operator.ready ? operator.version : `${operator.version} (not ready)`,
    standing.message || (madeBy === 'juju' ? 'Managed by Juju.' : ''),
  ];
}

function unitRows({ units, status }: ApplicationView): string[][] {
  return units.map(({ name, workload, agent, pod, ports }) => [
    name === status?.leader ? `${name}*` : name,
    workload.status,
    agent.state,
    pod?.address ?? '-',
    ports.join(',') || '-',
    workload.message,
  ]);
}

function relationRow({ id, ends, interface: speaks, dying, units }: RelationView): string[] {
  const [provider = '', requirer = '(peers)'] = ends.map(endText);
  return [String(id), provider, requirer, speaks, dying ? 'removing' : units.length > 0 ? 'joined' : 'empty'];
}

export async function status(invocation: Invocation, name: string, options: TargetOptions): Promise<void> {
  const view = await readModel({ target: targetOf(options), model: name }, withinLimit(invocation));
  const { model, server, applications, relations = [], keptVolumes = [], unreadable = [] } = view;
  if (!model) throw noSuchModel(name, server);
  const sections = [
    table([...MODEL_HEADER, 'SERVER'], [[...modelRow(model), server]]),
    table(['APPLICATION', 'STATUS', 'UNITS', 'CHARM', 'OPERATOR', 'MESSAGE'], applications.map(applicationRow)),
    table(['UNIT', 'WORKLOAD', 'AGENT', 'ADDRESS', 'PORTS', 'MESSAGE'], applications.flatMap(unitRows)),
    table(['RELATION', 'PROVIDER', 'REQUIRER', 'INTERFACE', 'STATE'], relations.map(relationRow)),
    volumeTable([...applications.flatMap(({ volumes = [] }) => volumes), ...keptVolumes]),
    ...unreadable,
  ];
  invocation.output.succeed(view, paragraphs(...sections));
}

export async function list(invocation: Invocation, options: TargetOptions): Promise<void> {
  const models = await listModels(targetOf(options), withinLimit(invocation));
  if (models.length === 0) invocation.output.progress('No models yet. Add one with `slipway model add MODEL`.');
  invocation.output.succeed({ models }, table(MODEL_HEADER, models.map(modelRow)));
}

export async function contexts({ output }: Invocation, { kubeconfig }: TargetOptions): Promise<void> {
  const found = await listContexts(kubeconfig);
  if (found.length === 0) output.progress('No contexts.');
  const rows = found.map(({ name, server, current }) => [current ? `${name}*` : name, server]);
  output.succeed({ contexts: found }, table(['CONTEXT', 'SERVER'], rows));
}
