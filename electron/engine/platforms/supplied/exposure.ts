// A manager that the user supplies serves its webhook on every interface. It therefore runs in a network of its own,
// and where it cannot, only with the consent that was given when it was added.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { CheckResult } from '../../../../shared/common/checks.ts';
import { InputError } from '../../../../shared/common/errors.ts';
import { shellWord } from '../../../../shared/common/shell.ts';
import { isLoopback, proxyFromEnvironment } from '../../../../shared/node/http/proxy.ts';
import { os } from '../../../../shared/node/os/index.ts';
import { ownNetworkObstacle } from '../../../../shared/node/process/own-network.ts';
import { LOOPBACK } from '../../../../shared/node/process/ports.ts';
import { FILES, providerFolder } from './store.ts';

const FLAG = '--allow-exposed-webhook';
const FIX_OR = os.isLinux ? 'Put that right and try again. Or, to' : 'To';

/** From its own network, a manager reaches only one of this machine's loopback addresses. */
function proxyObstacle(): string | undefined {
  const proxy = URL.parse(proxyFromEnvironment(new URL('https://cloud.invalid')) ?? '');
  if (!proxy || !isLoopback(proxy) || [LOOPBACK, 'localhost'].includes(proxy.hostname)) return undefined;
  return `your proxy is at ${proxy.hostname}, and not at ${LOOPBACK}`;
}

/** What would happen here and why, or nothing when a supplied manager can be kept to loopback. */
export async function exposure(): Promise<string | undefined> {
  const why = proxyObstacle() ?? (await ownNetworkObstacle());
  return (
    why && `Other computers could reach the manager’s webhook, because this one cannot keep it on loopback: ${why}.`
  );
}

/** Refuses to add a manager whose webhook would be exposed, unless the user consents. */
export async function refuseExposure(hasConsent: boolean | undefined): Promise<void> {
  const message = hasConsent ? undefined : await exposure();
  if (!message) return;
  throw new InputError('webhook-exposed', message, {
    remedy: `${FIX_OR} accept the risk, add ${FLAG}.`,
  });
}

const isAllowed = (name: string): boolean => existsSync(join(providerFolder(name), FILES.consent));

/** The command names Slipway's own copies of the files, since the user's may be gone. */
function consentCommand(name: string): string {
  const files = (['manager', 'components', 'template'] as const).flatMap((part) => {
    const path = join(providerFolder(name), FILES[part]);
    return existsSync(path) ? [`--${part} ${shellWord(path)}`] : [];
  });
  return `slipway components add ${name} ${files.join(' ')} ${FLAG}`;
}

/** Whether a manager runs in its own network. Consent to exposure is used only while there is no other way. */
export async function needsOwnNetwork(name: string): Promise<boolean> {
  const message = await exposure();
  if (!message || isAllowed(name)) return !message;
  throw new InputError('webhook-exposed', message, {
    remedy: `${FIX_OR} accept the risk, run \`${consentCommand(name)}\`.`,
  });
}

export async function exposureChecks(name: string): Promise<CheckResult[]> {
  const detail = await exposure();
  if (!detail) return [];
  const check = { id: 'webhook', title: 'Webhook', detail };
  if (isAllowed(name)) return [{ ...check, status: 'warn' }];
  return [
    { ...check, status: 'block', fix: `${FIX_OR} accept the risk, add it again.`, command: consentCommand(name) },
  ];
}
