import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { unitNumber } from '../../shared/common/models/names.ts';
import { isUnitDying, type TaskRecord } from '../../shared/common/models/records.ts';
import { SERVICE_ACCOUNT_DIR } from '../../shared/node/kube/in-cluster.ts';
import { reference, type Service, SERVICE } from '../../shared/node/kube/objects.ts';
import { retryTransient } from '../../shared/node/kube/retry.ts';
import type { Bell } from '../engine/bell.ts';
import type { RemoteUnits } from '../remote/remote-units.ts';
import { StoredDocument } from '../store/document.ts';
import type { Home } from '../store/home.ts';
import { CharmDeployer } from '../uniter/charm-deployer.ts';
import type { PodSpecs, RemotePlace, UnitHost } from '../uniter/host.ts';
import { localPlace } from '../uniter/local-place.ts';
import { UnitState } from '../uniter/unit-state.ts';
import type { CharmInstaller } from './charm-installer.ts';
import type { HostConfig } from './config.ts';
import { unitPaths } from './paths.ts';

/** What the running worker has for all its units. */
export interface Shared {
  changes: Bell;
  installer: CharmInstaller;
  podSpecs?: PodSpecs;
  /** Absent unless a pod spec makes the workload. */
  remote?: RemoteUnits;
  tasks: () => TaskRecord[];
}

function workloadPlace(remote: RemoteUnits, unit: string): RemotePlace {
  return {
    run: (launch, signal) => remote.run(unit, launch, signal),
    readFile: (path, signal) => remote.readFile(unit, path, signal),
    writeFile: (path, contents, signal) => remote.writeFile(unit, path, contents, signal),
  };
}

/** A unit's place in the pod that runs its hooks. */
export function unitHost(unit: string, config: HostConfig, shared: Shared): UnitHost {
  const { conf, api, client, dataDir, clock, logger, machineLock, retry, leadershipGuaranteeMs } = config;
  const { changes, installer, podSpecs, remote, tasks } = shared;
  const { dir, charm: charmDir, tools: toolsDir, socket } = unitPaths(dataDir, unit);
  const deployer = new CharmDeployer(charmDir, join(dir, 'state', 'charm.json'));
  return {
    ...client,
    unit,
    model: { name: conf.modelName, uuid: conf.modelUuid },
    clock,
    log: logger(unit),
    changes,
    view() {
      const application = api.application();
      return {
        application,
        dying: isUnitDying(unit, application),
        charmReady: installer.has(application),
        address: api.board.unit(unit).pod?.address,
        tasks: tasks().filter((task) => task.unit === unit),
      };
    },
    charmDir,
    deployCharm: (signal) =>
      installer.withCharm((source, version) => deployer.deploy(source, version).then(() => version), signal),
    local: localPlace({ charmDir, toolsDir, socket }),
    workload: remote && workloadPlace(remote, unit),
    state: new StoredDocument(api.home, `unit-${unitNumber(unit)}`, UnitState),
    statuses: api.board,
    podSpecs,
    leadershipGuaranteeMs,
    machineLock,
    retry,
    serviceAddress: (signal) => serviceAddress(api.home, signal),
    cloudCredential: () => cloudCredential(api.home),
    resourcesDir: join(dir, 'resources'),
    download: config.download,
  };
}

async function serviceAddress(
  { kube, namespace, application }: Home,
  signal: AbortSignal,
): Promise<string | undefined> {
  const service = await retryTransient(
    () => kube.find<Service>(reference(SERVICE, application, namespace), signal),
    signal,
  );
  const address = service?.spec.clusterIP;
  return address && address !== 'None' ? address : undefined;
}

/** The operator's own service account, which trust gives the whole cluster. */
async function cloudCredential({ kube }: Home): Promise<object> {
  const [token, ca] = await Promise.all(
    ['token', 'ca.crt'].map((name) => readFile(`${SERVICE_ACCOUNT_DIR}/${name}`, 'utf8')),
  );
  return {
    type: 'kubernetes',
    name: 'kubernetes',
    endpoint: kube.server,
    credential: { 'auth-type': 'oauth2', attrs: { Token: token?.trim() } },
    cacertificates: [ca],
  };
}
