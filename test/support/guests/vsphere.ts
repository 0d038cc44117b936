// vcsim with real guests, which read their guestinfo through cloud-init's VMware datasource.
import { children, element, textOf } from '../../../electron/engine/platforms/vsphere/session.ts';
import { startVcsim } from '../clouds/vcsim.ts';
import { cloudInitSettings } from '../machines/own-files.ts';
import { optionsIn, startCloneRecorder } from './clone-recorder.ts';
import { type CloudStarter, VERSIONS } from './guests.ts';

const GUESTINFO = 'etc/guestinfo';
const KUBE_VIP = '/etc/kubernetes/manifests/kube-vip.yaml';
const templateOf = (version: string) => `ubuntu-2404-kube-${version}`;

/** The datasource takes guestinfo from its environment where there is no hypervisor to ask. */
function filesFor(guestinfo: [string, string][]) {
  const variables = guestinfo.map(([key, value]) => `VMX_${key.toUpperCase().replaceAll('.', '_')}=${value}`);
  return {
    ...cloudInitSettings('VMware'),
    [GUESTINFO]: ['VMX_GUESTINFO=1', ...variables].join('\n'),
    'etc/systemd/system/cloud-.service.d/guestinfo.conf': `[Service]\nEnvironmentFile=/${GUESTINFO}`,
    // The datasource tells the hypervisor its address with this.
    'usr/local/bin/vmware-rpctool': '#!/bin/sh',
  };
}

export const vsphereWithGuests: CloudStarter = async (lab, stack) => {
  const vcsim = stack.use(await startVcsim());
  const vcenter = stack.use(await startCloneRecorder(lab.ip(2), vcsim.server));
  const session = stack.use(await vcsim.signIn());
  const all = (...paths: string[]) => session.retrieve({ VirtualMachine: ['name', ...paths] });
  const builtIn = await all('config.template');
  const templates = builtIn.filter(({ properties }) => textOf(properties['config.template']) === 'true');
  for (const [index, version] of VERSIONS.entries())
    await session.call('Rename_Task', templates[index], element('newName', templateOf(version)));
  const kubeVips = new Set<string>();

  return {
    platform: 'vsphere',
    env: vcsim.env,
    variables: (version) => ({
      ...vcsim.variables,
      ...vcenter.variables,
      VSPHERE_TEMPLATE: templateOf(version),
      CONTROL_PLANE_ENDPOINT_IP: lab.virtualIp,
    }),
    createArgs: [],
    upgradeArgs: (version) => ['--set', `VSPHERE_TEMPLATE=${templateOf(version)}`],
    podEnv: {},
    instances: async () =>
      (await vcsim.vms()).filter(({ powerState }) => powerState === 'poweredOn').map(({ name }) => name),
    async launchOf(name) {
      const vm = (await all('config.extraConfig')).find(({ properties }) => textOf(properties.name) === name)!;
      const { templateId, extraConfig } = vcenter.clones.get(name)!;
      const options = { ...extraConfig, ...optionsIn(children(vm.properties['config.extraConfig'], 'OptionValue')) };
      return {
        imageName: templateOf(VERSIONS[templates.findIndex(({ id }) => id === templateId)]),
        files: filesFor(Object.entries(options).filter(([key]) => key.startsWith('guestinfo.'))),
      };
    },
    async booted(name, machines) {
      const machine = machines.get(name)!;
      // Only a machine that was given kube-vip, and with this address, would answer there.
      if ((await machine.attempt(`grep -qF ${lab.virtualIp} ${KUBE_VIP}`)).code === 0) kubeVips.add(name);
      await vcsim.giveAddress(name, machine.ip, (await machine.run('hostname')).trim());
    },
    targets: async (machines) => [...machines].filter(([name]) => kubeVips.has(name)).map(([, machine]) => machine),
    instanceOf: async (providerId) => (await vcsim.vms()).find(({ uuid }) => providerId === `vsphere://${uuid}`)?.name,
    inventory: vcsim.vms,
  };
};
