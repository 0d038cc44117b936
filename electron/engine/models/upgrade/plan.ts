// Works out an upgrade. Every refusal comes from here, before anything is changed.
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../../../shared/common/errors.ts';
import { AGENT_VERSION, baseImage, LOCAL_REPOSITORY } from '../../../../shared/common/models/agent-image.ts';
import type { RequestFor } from '../../../../shared/common/requests.ts';
import { baseImageIn, repositoryOf, retag, tagOf } from '../../../../shared/node/juju/image-rules.ts';
import { podInitOf } from '../../../../shared/node/juju/injection.ts';
import { inAnyScheme, isMadeBySlipway } from '../../../../shared/node/juju/labels.ts';
import { checkName, MODEL_OPERATOR } from '../../../../shared/common/models/names.ts';
import { isPodLive, type Workload } from '../../../../shared/node/kube/workloads.ts';
import { isUnitTemplate } from '../../../../shared/node/juju/unit-pods.ts';
import type { UpgradeChange, UpgradePlan } from '../../../../shared/common/models/upgrade.ts';
import { DEPLOYMENT, reference } from '../../../../shared/node/kube/objects.ts';
import { type Model, noSuchModel } from '../open-model.ts';
import { type Edit, hasOldLayout, operatorEdit, workloadEdit } from './edits.ts';
import {
  findUnitSet,
  findWorkload,
  listPods,
  operatorExists,
  operatorImageOf,
  type OperatorReadBack,
  readOperator,
} from './read-operator.ts';
import { checkVersion, isOlder, isVersion } from './versions.ts';

export type UpgradeRequest = RequestFor<'upgrade-model' | 'upgrade-operator'>;

const JUJU_BASE = 'ubuntu@20.04';

/** One object of an upgrade. It is waited for even when it needs no change, which finishes an interrupted upgrade. */
export interface UpgradePart {
  object: Workload;
  edit: Edit;
  change: UpgradeChange;
}

export interface Upgrade {
  plan: UpgradePlan;
  parts: UpgradePart[];
}

interface Subjects {
  operator: Workload;
  /** Only for an application's operator. */
  pod?: OperatorReadBack['pod'];
  workload?: Workload;
}

async function findSubjects(model: Model, application: string | undefined, signal?: AbortSignal): Promise<Subjects> {
  if (application === undefined) {
    const operator = await model.kube.find<Workload>(reference(DEPLOYMENT, MODEL_OPERATOR, model.name), signal);
    if (!operator) throw noSuchModel(model.name, model.server);
    return { operator };
  }
  checkName('application', application);
  const units = await findUnitSet(model, application, signal);
  if (units && !units.metadata.deletionTimestamp) return { operator: units };
  const found = await readOperator(model, application, signal);
  if (found && !found.statefulSet.metadata.deletionTimestamp)
    return {
      operator: found.statefulSet,
      pod: found.pod,
      workload: await findWorkload(model, application, found, signal),
    };
  const { terminating } = await operatorExists(model, application, signal);
  const state = terminating ? 'is being removed from' : 'has no operator in';
  throw new InputError('no-such-operator', `"${application}" ${state} the model "${model.name}".`, {
    remedy: `\`slipway model status ${model.name}\` shows the applications.`,
  });
}

async function partFor(
  model: Model,
  object: Workload,
  edit: Edit,
  what: Omit<UpgradeChange, 'kind' | 'name' | 'pods'>,
  signal?: AbortSignal,
): Promise<UpgradePart> {
  const pods = (await listPods(model, object, signal)).filter(isPodLive).length;
  return { object, edit, change: { ...what, kind: object.kind, name: object.metadata.name, pods } };
}

/** A real Juju's operator needs its controller, which Slipway's agent does not talk to. */
function refuseOurImage(model: Model, name: string, image: string): void {
  const ourRepositories = [LOCAL_REPOSITORY, ...(model.madeBy === 'slipway' ? [model.images.repository] : [])];
  if (tagOf(image) !== AGENT_VERSION && !ourRepositories.includes(repositoryOf(image))) return;
  throw new InputError('juju-operator', `Juju made "${name}", so it cannot run Slipway's agent (${image}).`, {
    remedy: "Name the version of its Juju controller with --to, and keep it on Juju's own images.",
  });
}

function jujuBaseImage(repository: string, base: string): string {
  const [, os, track, risk] = /^([a-z]+)@([\w.]+)(?:\/([a-z]+))?$/.exec(base) ?? [];
  if (os && track) return baseImageIn(repository, { os, track, risk });
  throw new InputError('invalid-base', `${JSON.stringify(base)} is not a base.`, {
    remedy: 'Give one such as ubuntu@22.04.',
  });
}

export async function prepareUpgrade(model: Model, request: UpgradeRequest, signal?: AbortSignal): Promise<Upgrade> {
  const { application, version, force = false, base = JUJU_BASE } = request;
  checkVersion(version);
  const { operator, pod, workload } = await findSubjects(model, application, signal);
  const { name, annotations } = operator.metadata;
  const ours = isMadeBySlipway(operator);

  const fromImage = operatorImageOf(name, operator.spec.template.spec, ours);
  const toImage = retag(fromImage, version);
  const repository = repositoryOf(fromImage);
  if (!ours) refuseOurImage(model, name, toImage);
  const fromVersion = [tagOf(fromImage), inAnyScheme(annotations, 'version')].find(isVersion) ?? tagOf(fromImage) ?? '';
  const toVersion = tagOf(toImage) ?? version;
  const downgrade = isOlder(toVersion, fromVersion);
  if (downgrade && !force)
    throw new InputError('downgrade', `"${name}" is at ${fromVersion}, so ${toVersion} is a downgrade.`, {
      remedy: 'An older agent may not read what a newer one stored. Add --force to do it anyway.',
    });

  const inUnits = isUnitTemplate(operator.spec.template);
  const converts = application !== undefined && !inUnits && hasOldLayout(operator.spec.template.spec);
  const layout = converts
    ? { application, baseImage: ours ? baseImage(repository) : jujuBaseImage(repository, base) }
    : undefined;
  const edit = operatorEdit(toImage, { key: model.labels.keys.version, value: toVersion }, layout);
  const parts = [
    await partFor(
      model,
      operator,
      edit,
      { role: 'operator', fromImage, toImage, baseImage: layout?.baseImage },
      signal,
    ),
  ];
  const notes = ours ? [] : ['Juju made this operator. It is retagged, and its controller may change that back.'];
  if (inUnits) notes.push("The agent runs in each unit's pod, so the workload restarts too, one unit at a time.");
  if (pod?.problem) notes.push(`The operator is failing now: ${pod.problem}`);
  if (workload) {
    const images = { fromImage: podInitOf(workload.spec.template.spec)?.image, toImage };
    const part = await partFor(model, workload, workloadEdit(toImage), { role: 'workload', ...images }, signal);
    // A new pod of the workload starts only once an operator has initialised it.
    if (operator.spec.replicas === 0 && part.change.pods > 0)
      notes.push(
        `The operator is scaled to zero, so its workload is left alone. Upgrade again once the operator runs.`,
      );
    else if (pod?.ready) parts.unshift(part);
    else parts.push(part);
  }

  const changes = parts
    .filter((part) => !isDeepStrictEqual(part.edit.apply(part.object), part.object))
    .map(({ change }) => change);
  const madeBy = ours ? 'slipway' : 'juju';
  const plan: UpgradePlan = {
    server: model.server,
    model: model.name,
    application,
    madeBy,
    fromVersion,
    toVersion,
    downgrade,
    changes,
    notes,
  };
  return { plan, parts };
}
