// What reaches beyond the model's namespace. The limits on a pod follow Kubernetes' "baseline" Pod Security Standard.
import { InputError } from '../../shared/common/errors.ts';
import { type Fields, isFields } from '../../shared/common/maps.ts';
import type { PodSpec, SpecAccount } from './schema.ts';

const ORDINARY_CAPABILITIES =
  /^(AUDIT_WRITE|CHOWN|DAC_OVERRIDE|FOWNER|FSETID|KILL|MKNOD|NET_BIND_SERVICE|SETFCAP|SETGID|SETPCAP|SETUID|SYS_CHROOT)$/;
const ORDINARY_SYSCTLS =
  /^(kernel\.shm_rmid_forced|net\.ipv4\.(ip_local_(port_range|reserved_ports)|ip_unprivileged_port_start|ping_group_range|tcp_(syncookies|fin_timeout|keepalive_\w+)))$/;

const fields = (value: unknown): Fields => (isFields(value) ? value : {});
const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function present(prefix: string, asked: Record<string, unknown>): string[] {
  return Object.keys(asked)
    .filter((field) => asked[field])
    .map((field) => `${prefix}.${field}`);
}

function inSecurityContext(owner: string, context: Fields = {}): string[] {
  const { type, user, role } = fields(context.seLinuxOptions);
  return present(`${owner}.securityContext`, {
    privileged: context.privileged,
    'capabilities.add': list(fields(context.capabilities).add).some((add) => !ORDINARY_CAPABILITIES.test(String(add))),
    procMount: context.procMount === 'Unmasked',
    seccompProfile: fields(context.seccompProfile).type === 'Unconfined',
    appArmorProfile: fields(context.appArmorProfile).type === 'Unconfined',
    seLinuxOptions: user || role || (typeof type === 'string' && !/^(container(_init|_kvm|_engine)?_t)?$/.test(type)),
    sysctls: list(context.sysctls).some((sysctl) => !ORDINARY_SYSCTLS.test(String(fields(sysctl).name))),
    'windowsOptions.hostProcess': fields(context.windowsOptions).hostProcess,
  });
}

function inAccount(field: string, account: SpecAccount | undefined): string[] {
  return (account?.roles ?? []).flatMap(({ global }, index) => present(`${field}.roles[${index}]`, { global }));
}

/** The fields of a spec that are cluster-wide or reach the host. */
function fieldsNeedingTrust({ containers, serviceAccount, kubernetesResources: more }: PodSpec): string[] {
  const { pod } = more;
  return [
    ...containers.flatMap(({ volumeConfig, kubernetes }, at) => [
      ...volumeConfig.flatMap(({ hostPath }, index) =>
        present(`containers[${at}].volumeConfig[${index}]`, { hostPath }),
      ),
      ...inSecurityContext(`containers[${at}].kubernetes`, kubernetes?.securityContext),
    ]),
    ...inAccount('serviceAccount', serviceAccount),
    ...more.serviceAccounts.flatMap((one, index) => inAccount(`kubernetesResources.serviceAccounts[${index}]`, one)),
    ...inSecurityContext('kubernetesResources.pod', pod.securityContext),
    ...present('kubernetesResources.pod', {
      hostNetwork: pod.hostNetwork,
      hostPID: pod.hostPID,
      priorityClassName: pod.priorityClassName?.startsWith('system-'),
      annotations: Object.entries(pod.annotations ?? {}).some(
        ([key, value]) => key.startsWith('container.apparmor.security.beta.kubernetes.io/') && value === 'unconfined',
      ),
    }),
    ...more.services.flatMap(({ spec }, index) =>
      present(`kubernetesResources.services[${index}].spec`, {
        type: spec.type === 'NodePort',
        externalIPs: list(spec.externalIPs).length,
      }),
    ),
    ...present('kubernetesResources', {
      customResourceDefinitions: more.customResourceDefinitions.length,
      customResources: Object.values(more.customResources).flat().length,
      mutatingWebhookConfigurations: more.mutatingWebhookConfigurations.length,
      validatingWebhookConfigurations: more.validatingWebhookConfigurations.length,
    }),
  ];
}

export function requireTrust(spec: PodSpec, trust: boolean): void {
  const asked = trust ? [] : fieldsNeedingTrust(spec);
  if (asked.length === 0) return;
  throw new InputError(
    'needs-trust',
    `The pod spec needs --trust, because it reaches the host or the whole cluster: ${asked.join(', ')}.`,
    { remedy: 'If you trust this charm with the whole cluster, deploy it with --trust.' },
  );
}
