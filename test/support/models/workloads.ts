import type { AgentConf } from '../../../agent/common/agent-conf.ts';
import type { CharmInfo } from '../../../shared/common/models/charm.ts';
import type { ApplicationRecord } from '../../../shared/common/models/records.ts';
import { CURRENT_LABELS } from '../../../shared/node/juju/labels.ts';

export function charmInfo(deployment: Partial<CharmInfo['deployment']> = {}, more: Partial<CharmInfo> = {}): CharmInfo {
  return {
    ...{
      name: 'web',
      summary: '',
      description: '',
      options: {},
      actions: {},
      resources: {},
      storage: {},
      endpoints: [],
    },
    deployment: { type: 'stateless', service: 'cluster', mode: 'workload', ...deployment },
    ...more,
  };
}

export function applicationRecord(
  name: string,
  info: CharmInfo,
  more: Partial<ApplicationRecord> = {},
): ApplicationRecord {
  return {
    ...{ format: 1, name, revision: 1, life: 'alive', config: {}, resources: {}, resolutions: {} },
    ...{ files: {}, storage: {} },
    ...{ scale: 1, trust: false, updateStatusIntervalMs: 300_000, retryHooks: true, force: false },
    charm: { sha256: '0'.repeat(64), modifiedVersion: 0, info },
    ...more,
  } as ApplicationRecord;
}

export function agentConf(application: string, modelName: string, more: Partial<AgentConf> = {}): AgentConf {
  return {
    format: 1,
    tag: `application-${application}`,
    application,
    modelName,
    modelUuid: '0b9f6c0e-5d1a-4c55-9d58-6f2d6c1f7a01',
    labels: CURRENT_LABELS,
    password: 'the password of a test',
    caCert: '',
    modelOperatorAddress: '',
    ...more,
  };
}
