import { InputError } from '../../../shared/errors.ts';
import type { CharmInfo } from '../../../shared/models/charm.ts';
import { parseConfig } from '../../../shared/models/config.ts';
import type { ApplicationRecord } from '../../../shared/models/records.ts';
import type { ModelRef } from '../../../shared/models/views.ts';
import type { Run } from '../../runs/run.ts';
import { beginModelRun } from '../model-run.ts';
import { checkingSignal, isSameRecord, openApplication, type OperationOptions } from './application.ts';
import { changeSteps } from './change.ts';
import { runWithCharm, uploadStep } from './charm-run.ts';
import type { DeployRequest } from './deploy.ts';
import { chooseResources, defaultImage } from './resources.ts';

export type RefreshRequest = Pick<DeployRequest, 'charm' | 'config' | 'resources' | 'trust'>;

function incompatibility(old: CharmInfo, next: CharmInfo): string | undefined {
  if (old.name !== next.name) return `it is "${next.name}", not a version of "${old.name}"`;
  for (const key of ['type', 'mode'] as const)
    if (old.deployment[key] !== next.deployment[key])
      return `it changes the deployment's ${key} from ${old.deployment[key]} to ${next.deployment[key]}`;
  const sizes = ({ storage }: CharmInfo): object =>
    Object.fromEntries(Object.entries(storage).map(([name, { minimumSize = '' }]) => [name, minimumSize]));
  if (!isSameRecord(sizes(old), sizes(next))) return "it changes the storage, and a workload's volumes are fixed";
  return undefined;
}

/** The user's values and images stay where the new charm still has a use for them. Defaults follow the new charm. */
export function refreshed(
  record: ApplicationRecord,
  { info, sha256 }: { info: CharmInfo; sha256: string },
  request: Omit<RefreshRequest, 'charm'>,
  repository: string,
): Partial<ApplicationRecord> {
  const old = record.charm;
  const why = incompatibility(old.info, info);
  if (why)
    throw new InputError('incompatible-charm', `"${record.name}" cannot be refreshed to that charm: ${why}.`, {
      remedy: 'Deploy it as a new application.',
    });
  const values = Object.entries(record.config)
    .filter(([name]) => Object.hasOwn(info.options, name))
    .map(([name, value]): [string, string] => [name, String(value)]);
  const chosen = Object.entries(record.resources).filter(
    ([name, { registrypath, username }]) =>
      info.resources[name]?.type === 'oci-image' &&
      (username || !info.resources[name].upstreamSource || registrypath !== defaultImage(old.info, name, repository)),
  );
  const resources = chooseResources(info, { ...Object.fromEntries(chosen), ...request.resources }, repository);
  const isSame = sha256 === old.sha256 && isSameRecord(resources, record.resources);
  return {
    charm: { sha256, info, modifiedVersion: old.modifiedVersion + (isSame ? 0 : 1) },
    config: parseConfig(info.options, { ...Object.fromEntries(values), ...request.config }),
    resources,
    trust: record.trust || request.trust === true,
  };
}

export async function refreshApplication(
  ref: ModelRef,
  name: string,
  request: RefreshRequest,
  options: OperationOptions = {},
): Promise<Run> {
  const signal = checkingSignal(options);
  return runWithCharm(request.charm, signal, async (charm) => {
    const application = await openApplication(ref, name, signal);
    const { model } = application;
    const steps = changeSteps(application, 'Switch to the new charm', (record) =>
      refreshed(record, charm, request, model.images.repository),
    );
    return beginModelRun(model, 'refresh', [uploadStep(model, charm), ...steps], {
      timeoutMs: options.timeoutMs,
      subject: name,
    });
  });
}
