import { createHmac } from 'node:crypto';

/** Derived, so that the model operator can check any agent's password while it stores only the model's. */
export function agentPassword(modelPassword: string, tag: string): string {
  return createHmac('sha256', modelPassword).update(tag).digest('base64url');
}
