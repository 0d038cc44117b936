import { readFile } from 'node:fs/promises';
import type * as z from 'zod/mini';
import { messageOf, SlipwayError } from '../../shared/common/errors.ts';
import { AGENT_CONF_FORMAT, AgentConfFile, ModelAgentConfFile } from '../../shared/node/juju/agent-conf.ts';
import { CURRENT_LABELS, type LabelScheme, LEGACY_LABELS } from '../../shared/node/juju/labels.ts';

type Conf<File> = Omit<File, 'legacyLabels'> & { labels: LabelScheme };
export type AgentConf = Conf<AgentConfFile>;
export type ModelAgentConf = Conf<ModelAgentConfFile>;

async function read<File extends ModelAgentConfFile>(path: string, schema: z.ZodMiniType<File>): Promise<Conf<File>> {
  const unusable = (why: string, remedy = 'Restore the object that it is mounted from.'): SlipwayError =>
    new SlipwayError('agent-conf-invalid', `Cannot use ${path}: ${why}.`, { remedy });
  let data: { format?: unknown } | null;
  try {
    data = JSON.parse(await readFile(path, 'utf8')) as typeof data;
  } catch (error) {
    // A parser's message quotes the text, which holds the password.
    throw unusable(error instanceof SyntaxError ? 'it is not JSON' : messageOf(error));
  }
  if (typeof data?.format === 'number' && data.format > AGENT_CONF_FORMAT)
    throw unusable(`a newer Slipway wrote it (format ${data.format})`, 'Upgrade this operator.');
  const parsed = schema.safeParse(data);
  if (!parsed.success) throw unusable(`"${parsed.error.issues[0]?.path.join('.')}" is missing or wrong`);
  const { legacyLabels, ...conf } = parsed.data;
  return { ...conf, labels: legacyLabels ? LEGACY_LABELS : CURRENT_LABELS };
}

export const readAgentConf = (path: string): Promise<AgentConf> => read(path, AgentConfFile);
export const readModelAgentConf = (path: string): Promise<ModelAgentConf> => read(path, ModelAgentConfFile);
