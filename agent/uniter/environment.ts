import { JUJU_VERSION } from '../../shared/common/models/agent-image.ts';
import { currentStorage } from '../hook-commands/storage.ts';
import { relationId } from '../relations/relation.ts';
import { secretUri } from '../secrets/secret.ts';
import type { HookContext } from './context.ts';

const ALWAYS_EMPTY = [
  'JUJU_API_ADDRESSES',
  'JUJU_MACHINE_ID',
  'JUJU_PRINCIPAL_UNIT',
  'JUJU_AVAILABILITY_ZONE',
  'CLOUD_API_VERSION',
  ...['HTTP', 'HTTPS', 'FTP', 'NO'].map((kind) => `JUJU_CHARM_${kind}_PROXY`),
];

/** What a run is told about itself. The place where it runs adds PATH and the way to the hook commands. */
export async function environmentOf(context: HookContext): Promise<Record<string, string>> {
  const { host, hook, action, relation } = context;
  const env: Record<string, string> = {
    ...Object.fromEntries(ALWAYS_EMPTY.map((name) => [name, ''])),
    JUJU_CONTEXT_ID: context.id,
    JUJU_HOOK_NAME: hook?.name ?? '',
    JUJU_UNIT_NAME: host.unit,
    JUJU_MODEL_NAME: host.model.name,
    JUJU_MODEL_UUID: host.model.uuid,
    JUJU_VERSION,
    JUJU_CHARM_DIR: host.charmDir,
    CHARM_DIR: host.charmDir,
    LANG: 'C.UTF-8',
  };
  if (hook) env.JUJU_DISPATCH_PATH = `hooks/${hook.name}`;
  if (relation) {
    env.JUJU_RELATION = relation.endpoint;
    env.JUJU_RELATION_ID = relationId(relation);
    env.JUJU_REMOTE_APP = relation.remote;
    env.JUJU_REMOTE_UNIT = relation.unit ?? '';
    if (relation.departing) env.JUJU_DEPARTING_UNIT = relation.departing;
  }
  if (hook?.secret) {
    env.JUJU_SECRET_ID = secretUri(host.model.uuid, hook.secret.id);
    env.JUJU_SECRET_LABEL = (await context.secrets()).labelOf(hook.secret.id);
    if (hook.secret.revision) env.JUJU_SECRET_REVISION = String(hook.secret.revision);
  }
  const storage = currentStorage(context);
  if (storage) {
    env.JUJU_STORAGE_ID = storage.id;
    env.JUJU_STORAGE_LOCATION = storage.location;
    env.JUJU_STORAGE_KIND = 'filesystem';
  }
  if (hook?.pebble) {
    const { container, notice, check } = hook.pebble;
    env.JUJU_WORKLOAD_NAME = container;
    if (check) env.JUJU_PEBBLE_CHECK_NAME = check;
    if (notice) {
      env.JUJU_NOTICE_ID = notice.id;
      env.JUJU_NOTICE_TYPE = 'custom';
      env.JUJU_NOTICE_KEY = notice.key;
    }
  }
  if (action) {
    env.JUJU_DISPATCH_PATH = `actions/${action.name}`;
    env.JUJU_ACTION_NAME = action.name;
    env.JUJU_ACTION_UUID = action.id;
    env.JUJU_ACTION_TAG = `action-${action.id}`;
  }
  return env;
}
