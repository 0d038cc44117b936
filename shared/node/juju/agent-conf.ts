// What an agent is told at its start. JSON, which is also YAML.
import { createHmac } from 'node:crypto';
import * as z from 'zod/mini';

export const AGENT_CONF_FORMAT = 1;

const common = {
  format: z.literal(AGENT_CONF_FORMAT),
  tag: z.string(),
  /** Also the namespace. */
  modelName: z.string(),
  modelUuid: z.string(),
  legacyLabels: z.boolean(),
  /** The Secret for pulling our images, when they are private. */
  pullSecret: z.optional(z.string()),
  /** The certificate of the model's CA, in PEM. */
  caCert: z.string(),
};

/** Holds no secret: the model operator's keys are files beside it. */
export const ModelAgentConfFile = z.object(common);
export type ModelAgentConfFile = z.infer<typeof ModelAgentConfFile>;

export const AgentConfFile = z.object({
  ...common,
  application: z.string(),
  password: z.string(),
  /** `host:port`. */
  modelOperatorAddress: z.string(),
});
export type AgentConfFile = z.infer<typeof AgentConfFile>;

/** In the model operator's pod. */
export const MODEL_KEYS_DIR = '/var/lib/juju/keys';
export const CHARMS_DIR = '/var/lib/juju/charms';
export const MODEL_KEY_FILES = { cert: 'tls.crt', key: 'tls.key', password: 'password' };

/** Carries `<tag>:<password>` to the model operator. The API server's proxy would drop `Authorization`. */
export const LOGIN_HEADER = 'x-slipway-login';

/** Derived, so that the model operator can check any agent's password while it stores only the model's. */
export function agentPassword(modelPassword: string, tag: string): string {
  return createHmac('sha256', modelPassword).update(tag).digest('base64url');
}
