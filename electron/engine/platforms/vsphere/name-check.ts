// Only their names tell which cluster VMs belong to, and the provider takes over one that has its machine's name.
import type { Answers } from '../../../../shared/common/answers.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import { cannotLook, isMachineOf, nameVerdict, type NameVerdict, specIn } from '../cloud/name-check.ts';
import { parseServer, serverOf } from './server.ts';
import { Session, textOf } from './session.ts';

export async function checkName(answers: Answers, objects: Manifest[], signal: AbortSignal): Promise<NameVerdict> {
  const { host } = serverOf(answers);
  const server = specIn<{ server: string }>(objects, 'VSphereCluster')?.server;
  if (server && parseServer(server)?.host !== host)
    return cannotLook(answers, `The template builds in ${server}, and Slipway signs in to ${host}.`);
  await using session = await Session.open(answers, signal);
  const names = (await session.retrieve({ VirtualMachine: ['name'] })).map(({ properties }) => textOf(properties.name));
  const taken = names.find(isMachineOf(answers, objects));
  return nameVerdict(answers, host, taken && `The VM ${taken}`);
}
