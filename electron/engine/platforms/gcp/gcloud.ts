// Where the gcloud command keeps its application default credentials and its current project.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { os } from '../../../../shared/node/os/index.ts';
import { readUserText } from '../../../../shared/node/storage/user-files.ts';

const MAX_BYTES = 64 * 1024;

export const LOGIN_COMMAND = 'gcloud auth application-default login';

/** APPDATA is Windows's. On macOS too, gcloud uses `.config`. */
function settingsFolder(env: NodeJS.ProcessEnv): string {
  const base = (!os.isLinux && env.APPDATA) || join(env.HOME || homedir(), '.config');
  return env.CLOUDSDK_CONFIG || join(base, 'gcloud');
}

export function loginFile(env: NodeJS.ProcessEnv = process.env): string {
  return join(settingsFolder(env), 'application_default_credentials.json');
}

async function configuredProject(env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const read = (...path: string[]): Promise<string> =>
    readUserText(join(settingsFolder(env), ...path), 'gcloud’s settings', MAX_BYTES).catch(() => '');
  const active = env.CLOUDSDK_ACTIVE_CONFIG_NAME || (await read('active_config')).trim() || 'default';
  const sections = (await read('configurations', `config_${active}`)).split(/^(?=\[)/m);
  return /^project[ \t]*[=:][ \t]*(\S+)/im.exec(sections.find((one) => one.startsWith('[core]')) ?? '')?.[1];
}

/** A login belongs to no project, so one is taken from where Google's libraries take it. */
export async function currentProject(env: NodeJS.ProcessEnv): Promise<string | undefined> {
  return env.GOOGLE_CLOUD_PROJECT || env.GCLOUD_PROJECT || env.CLOUDSDK_CORE_PROJECT || configuredProject(env);
}
