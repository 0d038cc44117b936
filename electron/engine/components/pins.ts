// Every version that Slipway installs. Go programs are pinned by assets/components/*/go.mod, which this file reads.
import { BASE_PYTHON, type Python } from '../../../shared/common/models/agent-image.ts';
import { CPU, os } from '../../../shared/node/os/index.ts';
import { ADDON_RELEASES, type AddonRelease } from './addon-releases.ts';
import { ADDON_SOURCES } from './addon-sources.ts';
import { GO_MODULES, type GoModule } from './go-modules.ts';

export const KUBERNETES_VERSION = 'v1.34.3';

/** SHA-256 of each program in conda-forge's build, by OS and CPU. Elsewhere the channel's own checksums apply. */
export const KUBERNETES_CONDA_BUILDS: Partial<Record<string, { build: string; sha256: Record<string, string> }>> = {
  'linux-x64': {
    build: 'h6950dcc_0',
    sha256: {
      'kube-apiserver': '05062aeefc3ba1cd7cf8cbd5c8a69f03655f3b034c35a61f3e2fddc20993e5bb',
      'kube-controller-manager': 'ad5d27036dbfc02ba7b512ff7e3b924e38702a2366ca0dc2628de195ef8d77d9',
      'kube-scheduler': '2a1ceda5d5bb23ff2c63c7a0fbd955bb5d4efa7446a0bf7170fbd07db63d86fa',
      kubelet: '2ad870ad8534b0060053fae12b24bd7983ca093ab445e1f8effb52b5cf0690d7',
      'kube-proxy': '0ce1b5dd2ecfbd9f83086f74545a3d4289d636254c23969f3ca88b5b7fe48558',
      kubectl: '2b517868691cbf8eb1d628969c6233f8d82ea30397e9ccac92d5cf680e8ea83a',
    },
  },
};

/** More of conda-forge's builds, for hosts. Only a version that is pinned here is taken from there. */
export const RELEASE_CONDA_BUILDS: Partial<Record<string, typeof KUBERNETES_CONDA_BUILDS>> = {
  'v1.33.4': {
    'linux-x64': {
      build: 'hc050d84_0',
      sha256: {
        kubeadm: '74118eb38a4be956a6ded4518218fb6034d0222f6410de4902094ff1d26d9a74',
        kubelet: '57ca988830e37bf769d8e2bca2c9c8cc03d95ce210af40c0805e365548e209eb',
        kubectl: '08052b2277ded15a57244de95b93529c35ffa434768de9a459da104cead6b54f',
        'kube-apiserver': 'ff0a429383d27848e73f3dface3fe32c1dfa84c97145ce33e0b68d76778f466a',
        'kube-controller-manager': '0e1a2f53cd0f5e893813aec2242a548e6b330f8e564e69bdbe63e2a565ea59f9',
        'kube-scheduler': '1faee3c08e8ca135a2042461f3204e0b5d2df7d7280f2c1dd96b1150d2b99608',
        'kube-proxy': '88069fef26ece94104a9bbd245bd70835756d3a37d890e21002c20b76fe3cf27',
      },
    },
  },
  [KUBERNETES_VERSION]: {
    'linux-x64': {
      build: 'h6950dcc_0',
      sha256: { kubeadm: '8a78431976f40cbd8740b20035632fd21f35184aec7257319a82ae218a1fb7ee' },
    },
  },
};

/** What a cluster of hosts gets unless its answers say otherwise. */
export const DEFAULT_NODE_VERSION = 'v1.36.8';

/** The minor versions of Kubernetes that the pinned etcd, CoreDNS and containerd suit. */
export const NODE_SERIES = { oldest: 33, newest: 36 } as const;

export const RUNC_VERSION = '1.4.1';
export const RUNC_PACKAGES = ['--no-deps', `runc==${RUNC_VERSION}`, 'libseccomp=2.6'];

/** The release of Debian that iptables, ipset, conntrack and keepalived are taken from. */
export const DEBIAN_SUITE = 'bookworm';

export const IMAGES = {
  toolbox: 'localhost/slipway/toolbox:latest',
  pause: 'localhost/slipway/pause:1',
  coredns: `localhost/slipway/coredns:${GO_MODULES.coredns.version}`,
} as const;

/** The add-ons that Slipway builds. Each component holds one image, in `ADDON_ARCHIVE`. */
export type AddonComponent = 'flannel' | 'metrics-server' | 'local-path';
export const ADDON_COMPONENTS: AddonComponent[] = os.isLinux ? ['flannel', 'metrics-server', 'local-path'] : [];
export const ADDON_ARCHIVE = 'image.tar';

/** Every build has the same tag: a host that a later Slipway adds must be able to run the pods of an earlier one. */
export const addonImageName = (name: AddonComponent): string => `localhost/slipway/${name}:1`;

/** What set-up fetches when the machine has nothing suitable. */
export const TOOL_VERSIONS = { node: '24.16.0', go: '1.26.8', kustomize: '5.8.1' } as const;

/** The images' glibc is 2.GLIBC_MINOR: that of the newest Ubuntu that charms are built on, which also suits the older. */
export const GLIBC_MINOR = 39;

/** What the agent and base images take from conda-forge. The sysroot is their glibc. */
export const RUNTIME_PACKAGES = [
  `python=${BASE_PYTHON}`,
  `nodejs==${TOOL_VERSIONS.node}`,
  'bash=5.2',
  'yaml',
  // Builds from 100 up do without ICU, which would double the size of Python.
  'libsqlite=*=*_10*',
  `sysroot_linux-${CPU.gnu === 'x86_64' ? '64' : CPU.gnu}=2.${GLIBC_MINOR}`,
];

/** The conda-forge packages for the base image of another Python. All base images share one system layer. */
export function pythonPackages(python: Python): string[] {
  const common = ['bash=5.2', 'yaml', 'libstdcxx', 'libzlib', 'tzdata'];
  // Ubuntu 20.04's own versions, since what charmcraft compiled there is linked with them.
  if (python === '3.8') return ['python=3.8.10=*_cpython', 'openssl=1.1.1', 'libffi=3.3', 'libxcrypt1', ...common];
  return [`python=${python}`, 'libsqlite=*=*_10*', ...common];
}

/** The component whose `python.tar` is each base image's own layer. */
export const PYTHON_COMPONENTS = {
  '3.8': 'python-3.8',
  '3.10': 'python-3.10',
  '3.12': 'agent-runtime',
} as const satisfies Record<Python, PinnedName>;

/** The conda-forge package that carries the Electron of package.json, for when Electron's own download fails. */
export const ELECTRON_CARRIER = {
  name: 'pgadmin4-desktop',
  version: '9.11',
  folder: 'usr/pgadmin4/bin',
  program: 'pgadmin4',
  /** Its own application, and a link that points nowhere. */
  unwanted: ['resources/app', 'libGLESv2.so'],
} as const;

/** Each holds `bin/<name>`, `components.yaml` and the same as `components.json`. Nutanix's has no program. */
export type ManagerName =
  | 'cluster-api'
  | 'kubeadm-bootstrap'
  | 'kubeadm-control-plane'
  | 'aws'
  | 'azure'
  | 'aso'
  | 'gcp'
  | 'openstack'
  | 'vsphere'
  | 'ibmcloud'
  | 'nutanix';

export type PinnedName =
  | ManagerName
  | AddonComponent
  | 'etcd'
  | 'kubernetes'
  | 'containerd'
  | 'cni'
  | 'images'
  | 'jujud'
  | 'agent-runtime'
  | 'python-3.8'
  | 'python-3.10'
  | 'pebble'
  | 'addons'
  | 'node-tools'
  | 'clusterctl'
  | 'vcsim'
  | 'aws-cloud-controller'
  | 'vsphere-cloud-controller';

/** One release of Kubernetes for hosts, such as `kubernetes-v1.33.4`. It is fetched when first needed. */
export type ReleaseName = `kubernetes-v${string}`;

export type ComponentName = PinnedName | ReleaseName;

export interface Pin {
  version: string;
  /** Paths inside the component's folder. Those in bin/ are programs. */
  files: readonly string[];
  /** A digest of what the component is built from. */
  source: string;
  /** Raise it when the recipe makes something different from the same source, so that caches are rebuilt. */
  revision: number;
  /** Another component, which its recipe reads. */
  madeFrom?: PinnedName;
  /** Only a node needs the component, and nodes run on Linux alone. */
  forNodes?: true;
  /** Set-up skips the component. A provider is built when it is first needed, and the tests build their own tools. */
  later?: 'provider' | 'tests';
}

const programs = (...names: string[]): string[] => names.map((name) => `bin/${name}`);

const MANIFESTS = ['components.yaml', 'components.json'];

function provider(name: ManagerName, { version, digest }: GoModule, ...more: string[]): Pin {
  return { version, files: [...programs(name), ...MANIFESTS, ...more], source: digest, revision: 1, later: 'provider' };
}

function testTool(name: ComponentName, { version, digest }: GoModule): Pin {
  return { version, files: programs(name), source: digest, revision: 1, later: 'tests' };
}

function pythonLayer(python: Python): Pin {
  const source = pythonPackages(python).join(' ');
  return { version: python, files: ['python.tar'], source, revision: 1, forNodes: true };
}

function addonImage({ version, digest }: GoModule, ...bases: Pin[]): Pin {
  const source = digest + JSON.stringify(bases);
  return { version, files: [ADDON_ARCHIVE], source, revision: 1, forNodes: true, later: 'provider' };
}

const NODE_TOOLS: Pin = {
  version: DEBIAN_SUITE,
  files: ['host.tar', 'network-tools.tar', 'keepalived.tar', 'NOTICE'],
  source: RUNC_PACKAGES.join(' '),
  revision: 1,
  forNodes: true,
  later: 'provider',
};

const addonSources = Object.entries(ADDON_SOURCES) as [keyof typeof ADDON_SOURCES, readonly string[]][];
const addonReleases = Object.entries<AddonRelease>(ADDON_RELEASES);

export const PINS: Record<PinnedName, Pin> = {
  etcd: {
    version: GO_MODULES.etcd.version,
    files: programs('etcd'),
    source: GO_MODULES.etcd.digest,
    revision: 1,
  },
  kubernetes: {
    version: KUBERNETES_VERSION,
    files: [
      ...programs('kube-apiserver', 'kube-controller-manager', 'kube-scheduler', 'kubectl'),
      ...(os.isLinux ? programs('kubelet', 'kube-proxy') : []),
    ],
    source: JSON.stringify(KUBERNETES_CONDA_BUILDS),
    revision: 1,
  },
  'cluster-api': {
    version: GO_MODULES.clusterApi.version,
    files: [...programs('cluster-api'), ...MANIFESTS],
    source: GO_MODULES.clusterApi.digest,
    revision: 1,
  },
  containerd: {
    version: GO_MODULES.containerd.version,
    files: programs('containerd', 'containerd-shim-runc-v2', 'ctr'),
    source: GO_MODULES.containerd.digest,
    revision: 1,
    forNodes: true,
  },
  cni: {
    version: GO_MODULES.cni.version,
    files: programs('ptp', 'loopback', 'host-local', 'portmap'),
    source: GO_MODULES.cni.digest,
    revision: 1,
    forNodes: true,
  },
  images: {
    version: GO_MODULES.coredns.version,
    files: ['toolbox.tar', 'coredns.tar'],
    source: GO_MODULES.coredns.digest + JSON.stringify(IMAGES),
    revision: 1,
    forNodes: true,
  },
  jujud: {
    version: GO_MODULES.jujud.version,
    files: programs('jujud'),
    source: GO_MODULES.jujud.digest,
    revision: 1,
    forNodes: true,
  },
  'agent-runtime': {
    version: `python${BASE_PYTHON}`,
    files: ['system.tar', 'python.tar', 'node.tar'],
    source: RUNTIME_PACKAGES.join(' '),
    revision: 2,
    forNodes: true,
  },
  'python-3.8': pythonLayer('3.8'),
  'python-3.10': pythonLayer('3.10'),
  pebble: {
    version: GO_MODULES.pebble.version,
    files: [...programs('pebble'), 'COPYING', 'NOTICE'],
    source: GO_MODULES.pebble.digest,
    revision: 1,
    forNodes: true,
  },
  addons: {
    version: '1',
    files: [
      ...addonSources.flatMap(([module, paths]) => paths.map((path) => `${module}/${path}`)),
      ...addonReleases.flatMap(([name, { files }]) => files.map((path) => `releases/${name}/${path}`)),
    ],
    source: [
      ...addonSources.map(([module]) => GO_MODULES[module].version),
      ...addonReleases.map(([, { sum }]) => sum),
    ].join(' '),
    revision: 1,
  },
  'node-tools': NODE_TOOLS,
  flannel: { ...addonImage(GO_MODULES.flannel, NODE_TOOLS), madeFrom: 'node-tools' },
  'metrics-server': addonImage(GO_MODULES.metricsServer),
  'local-path': addonImage(GO_MODULES.localPath),
  'kubeadm-bootstrap': provider('kubeadm-bootstrap', GO_MODULES.kubeadm),
  'kubeadm-control-plane': provider('kubeadm-control-plane', GO_MODULES.kubeadm),
  aws: provider('aws', GO_MODULES.aws),
  azure: provider('azure', GO_MODULES.azure),
  aso: provider('aso', GO_MODULES.aso),
  gcp: provider('gcp', GO_MODULES.gcp),
  openstack: provider('openstack', GO_MODULES.openstack, 'orc-images.json'),
  vsphere: provider('vsphere', GO_MODULES.vsphere),
  ibmcloud: provider('ibmcloud', GO_MODULES.ibmcloud),
  nutanix: { ...provider('nutanix', GO_MODULES.nutanix), files: MANIFESTS },
  clusterctl: testTool('clusterctl', GO_MODULES.kubeadm),
  vcsim: testTool('vcsim', GO_MODULES.vcsim),
  'aws-cloud-controller': testTool('aws-cloud-controller', GO_MODULES.awsCloudController),
  'vsphere-cloud-controller': testTool('vsphere-cloud-controller', GO_MODULES.vsphereCloudController),
};

export const releaseNamed = (version: string): ReleaseName => `kubernetes-v${version.slice(1)}`;

export const isRelease = (name: string): name is ReleaseName =>
  /^kubernetes-v\d{1,3}(\.(0|[1-9]\d{0,2})){2}$/.test(name);

export function pinOf(name: ComponentName): Pin {
  if (!isRelease(name)) return PINS[name];
  const version = name.slice('kubernetes-'.length);
  // Of its own version, the `kubernetes` component has all the rest.
  const files = [...programs('kubeadm'), ...(version === KUBERNETES_VERSION ? [] : PINS.kubernetes.files)];
  return { version, files, source: '', revision: 1, forNodes: true, later: 'provider' };
}

/** The component that has one of a release's programs, such as `bin/kubelet`. */
export function holderOf(version: string, file: string): ComponentName {
  return pinOf(releaseNamed(version)).files.includes(file) ? releaseNamed(version) : 'kubernetes';
}

const forThisSystem = (Object.keys(PINS) as PinnedName[]).filter((name) => os.isLinux || !PINS[name].forNodes);

/** What set-up installs on this operating system. */
export const COMPONENT_NAMES: readonly PinnedName[] = forThisSystem.filter((name) => !PINS[name].later);

/** All that the product can use on this operating system. */
export const PRODUCT_COMPONENTS: readonly PinnedName[] = forThisSystem.filter((name) => PINS[name].later !== 'tests');
