import type { Answers } from '../../../../shared/common/answers.ts';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import type { ConnectionResult } from '../../../../shared/common/platforms.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import type { Account } from '../account.ts';
import { hasThumbprint } from '../../../../shared/node/http/trust.ts';
import { serverCertificate } from '../cloud/http.ts';
import { cannotLook, isMachineOf, nameFinding, specIn } from '../cloud/name-check.ts';
import type { Finding } from '../../../../shared/common/checks.ts';
import { checks, imageVersions } from './checks.ts';
import { listChoices } from './choices.ts';
import { findAccounts } from './environment.ts';
import { tagIdsOf } from './questions.ts';
import { parseServer, parseThumbprint, serverOf } from './server.ts';
import { Session, textOf } from './session.ts';
import { lookUpTags } from './tags.ts';

const oneLine = (name: string | undefined): string => name?.replaceAll('\n', ', ') || 'an unnamed party';

/** Even a certificate that this machine trusts is approved, since the provider checks none without a thumbprint. */
async function test(answers: Answers, signal: AbortSignal): Promise<ConnectionResult> {
  const url = serverOf(answers);
  const { certificate } = await serverCertificate(url, { signal });
  if (!hasThumbprint(certificate, parseThumbprint(answers.variables.VSPHERE_TLS_THUMBPRINT ?? '') ?? '')) {
    return {
      status: 'untrusted',
      variable: 'VSPHERE_TLS_THUMBPRINT',
      value: certificate.fingerprint256,
      subject: oneLine(certificate.subject),
      issuer: oneLine(certificate.issuer),
      expires: certificate.validToDate.toISOString(),
    };
  }
  await using session = await Session.open(answers, signal);
  const { product, isVcenter } = session.about;
  if (isVcenter) return { status: 'connected', identity: `${answers.variables.VSPHERE_USERNAME} on ${product}` };
  throw new SlipwayError('not-vcenter', `${url.host} is ${product}, which cannot clone machines.`, {
    remedy: 'Give the address of the vCenter that manages this host.',
  });
}

/** Only a VM's name tells which cluster it belongs to, and the provider takes over a VM that has its machine's name. */
async function checkName(answers: Answers, objects: Manifest[], signal: AbortSignal): Promise<Finding> {
  const { host } = serverOf(answers);
  const server = specIn<{ server: string }>(objects, 'VSphereCluster')?.server;
  if (server && parseServer(server)?.host !== host)
    return cannotLook(answers, `The template builds in ${server}, and Slipway signs in to ${host}.`);
  await using session = await Session.open(answers, signal);
  const names = (await session.retrieve({ VirtualMachine: ['name'] })).map(({ properties }) => textOf(properties.name));
  const taken = names.find(isMachineOf(answers, objects));
  return nameFinding(answers, host, taken && `The VM ${taken}`);
}

export const account: Account = {
  find: (env) => Promise.resolve(findAccounts(env)),
  test,
  list: listChoices,
  checks,
  checkName,
  imageVersions,
  async settle(answers, signal): Promise<Record<string, string>> {
    const found = await lookUpTags(answers, signal);
    const ids = new Set([...tagIdsOf(answers.variables), ...found]);
    return found.length > 0 ? { VSPHERE_TAG_IDS: [...ids].join(',') } : {};
  },
};
