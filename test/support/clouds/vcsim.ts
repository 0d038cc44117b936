import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { componentFile } from '../../../electron/engine/components/index.ts';
import { serverCertificate } from '../../../electron/engine/platforms/cloud/http.ts';
import { element, Session, textOf } from '../../../electron/engine/platforms/vsphere/session.ts';
import { pollUntil } from '../../../shared/node/async/wait.ts';
import type { Answers } from '../../../shared/common/answers.ts';

const USERNAME = 'slipway@vsphere.local';
const TEMPLATES = ['DC0_H0_VM0', 'DC0_H0_VM1'];

export interface Vm {
  name: string;
  /** The BIOS UUID. A Machine's providerID is `vsphere://` and this. */
  uuid: string;
  powerState: string;
  address: string;
}

/** govmomi's vCenter simulator on loopback, with two templates. It ends with this process at the latest. */
export async function startVcsim({
  host = '127.0.0.1',
  password = `it's: #1 a$b$&c "<\\ ${randomBytes(9).toString('hex')}`,
} = {}) {
  const child = spawn(await componentFile('vcsim', 'bin/vcsim'), [`-listen=${host}:0`], {
    env: { VCSIM_USERNAME: USERNAME, VCSIM_PASSWORD: password },
  });
  let errors = '';
  child.stderr.on('data', (text) => (errors += text));
  const exited = once(child, 'close');
  const [server] = await Promise.race([once(createInterface(child.stdout), 'line'), exited]);
  if (typeof server !== 'string') throw new Error(`vcsim exited with ${server}: ${errors}`);
  const signal = new AbortController().signal;
  const { certificate } = await serverCertificate(new URL(`https://${server}`), { signal });

  /** All the answers that a cluster needs, but for the password. */
  const variables: Record<string, string> = {
    VSPHERE_SERVER: server,
    VSPHERE_USERNAME: USERNAME,
    VSPHERE_TLS_THUMBPRINT: certificate.fingerprint256,
    VSPHERE_DATACENTER: 'DC0',
    VSPHERE_RESOURCE_POOL: '/DC0/host/DC0_C0/Resources',
    VSPHERE_DATASTORE: 'LocalDS_0',
    VSPHERE_NETWORK: 'VM Network',
    VSPHERE_TEMPLATE: TEMPLATES[0],
    CONTROL_PLANE_ENDPOINT_IP: '127.0.0.1',
  };
  const env = { VSPHERE_PASSWORD: password };
  const signIn = () => Session.open({ variables: { ...variables, ...env } } as unknown as Answers, signal);
  const allVms = async (session: Session) =>
    (await session.retrieve({ VirtualMachine: ['name', 'config.uuid', 'runtime.powerState', 'guest.ipAddress'] })).map(
      ({ type, id, properties }) => ({
        reference: { type, id },
        name: textOf(properties.name),
        uuid: textOf(properties['config.uuid']),
        powerState: textOf(properties['runtime.powerState']),
        address: textOf(properties['guest.ipAddress']),
      }),
    );

  await using setUp = await signIn();
  const builtIn = await allVms(setUp);
  for (const { reference } of builtIn.filter(({ name }) => TEMPLATES.includes(name))) {
    await setUp.call('PowerOffVM_Task', reference);
    const power = async () => (await setUp.propertiesOf(reference, ['runtime.powerState']))['runtime.powerState'];
    await pollUntil(async () => textOf(await power()) === 'poweredOff', signal);
    await setUp.call('MarkAsTemplate', reference);
  }

  return {
    server,
    password,
    variables,
    env,
    /** For an upgrade. */
    nextTemplate: TEMPLATES[1],
    signIn,
    /** Those made since it started, by name. */
    async vms(): Promise<Vm[]> {
      await using session = await signIn();
      return (await allVms(session))
        .filter(({ reference }) => !builtIn.some((one) => one.reference.id === reference.id))
        .map(({ name, uuid, powerState, address }) => ({ name, uuid, powerState, address }))
        .toSorted((one, other) => one.name.localeCompare(other.name));
    },
    /** What VMware Tools would report once the guest had booted. The provider ignores a loopback address. */
    async giveAddress(name: string, address: string, hostName = name) {
      await using session = await signIn();
      const vm = (await allVms(session)).find((one) => one.name === name);
      if (!vm) throw new Error(`vcsim has no VM ${name}.`);
      const settings = Object.entries({ ipAddress: address, hostName }).map(([key, text]) => {
        const value = element('value', text).replace('>', ' xsi:type="xsd:string">');
        return `<extraConfig xsi:type="OptionValue"><key>SET.guest.${key}</key>${value}</extraConfig>`;
      });
      await session.call('ReconfigVM_Task', vm.reference, `<spec>${settings.join('')}</spec>`);
    },
    async [Symbol.asyncDispose]() {
      child.kill('SIGKILL');
      await exited;
    },
  };
}

export type Vcsim = Awaited<ReturnType<typeof startVcsim>>;
