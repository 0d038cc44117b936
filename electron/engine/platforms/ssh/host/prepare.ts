// Making a bare host ready for kubeadm. Everything here can be repeated, and carries on after a cut.
import { posix } from 'node:path';
import { together, unlessAborted } from '../../../../../shared/node/async/wait.ts';
import type { NodePayload, PayloadImages } from '../../../components/node-payload.ts';
import { activateScript } from './activate.ts';
import { claimScript, requireClaimed } from './claim.ts';
import { READ_KIND, readKind } from './facts.ts';
import { blobOfImages, importScript, lackedImages, READ_IMAGES } from './images.ts';
import { ownerGuard } from './record.ts';
import { Report, script, sh } from './script.ts';
import { type Blob, READ_STORE, sendBatches, storedPath } from './send.ts';
import type { SshHost } from './ssh-host.ts';

interface Call {
  /** The id of the cluster. */
  owner: string;
  signal: AbortSignal;
}

export interface PrepareOptions extends Call {
  payload: NodePayload;
  /** Recorded, so that `cleanHost` takes it off the host. */
  virtualIp?: string | undefined;
}

const SURVEY = script(READ_KIND, READ_STORE, READ_IMAGES, sh`[ ! -e /var/lib/kubelet/config.yaml ] || echo node yes`);

interface Delivery extends Call {
  report: Report;
  programs: readonly Blob[];
  /** Runs once the programs have arrived, and leaves containerd running. */
  install: string;
  images: readonly PayloadImages[];
}

/** The programs go first, so that containerd starts and imports one archive while the next is on its way. */
async function deliver(host: SshHost, delivery: Delivery): Promise<void> {
  const { owner, report, programs, install } = delivery;
  const images = lackedImages(delivery.images, report);
  const batches = [programs, ...images.map((image) => [blobOfImages(image)])];
  const arrivals = batches.map(() => Promise.withResolvers<void>());
  const arrival = (index: number, signal: AbortSignal): Promise<void> =>
    unlessAborted(arrivals[index]?.promise ?? Promise.resolve(), signal);
  const onArrived = (index: number): void => arrivals[index]?.resolve();

  async function installAndImport(signal: AbortSignal): Promise<void> {
    await arrival(0, signal);
    if (install) await host.run(install, { signal, what: 'set up containerd and kubelet' });
    for (const [index, image] of images.entries()) {
      await arrival(index + 1, signal);
      host.log(`Importing ${image.names.join(', ') || 'images'}.`);
      await host.run(importScript(owner, image), { signal, what: 'import images' });
    }
  }
  await together(
    [(signal) => sendBatches(host, batches, { owner, report, onArrived, signal }), installAndImport],
    delivery.signal,
  );
}

function bring(host: SshHost, options: PrepareOptions, opening: string, switches: boolean): Promise<void> {
  const { owner, payload, virtualIp, signal } = options;
  const survey = script(opening, virtualIp && sh`note address ${virtualIp}`, SURVEY);
  return host.acrossCuts(async () => {
    const report = new Report(await host.run(survey, { signal, what: 'claim the host' }));
    requireClaimed(report, owner, host.address);
    const onlyStages = !switches && report.one('node') !== undefined;
    const install = onlyStages ? '' : activateScript(owner, payload, readKind(report));
    await deliver(host, { owner, signal, report, programs: payload.files, install, images: payload.images });
  }, signal);
}

/**
 * Claims the host, sends what it lacks of the payload, and sets up containerd and kubelet. A host that is already a
 * node only gets the payload beside the one in use, which `switchVersion` then replaces.
 */
export function prepareHost(host: SshHost, options: PrepareOptions): Promise<void> {
  return bring(host, options, claimScript(options.owner), false);
}

/** Puts the payload into use, and restarts containerd and kubelet if theirs have changed. Containers keep running. */
export function switchVersion(host: SshHost, options: PrepareOptions): Promise<void> {
  return bring(host, options, ownerGuard(options.owner), true);
}

/** Where a program such as `kubeadm` is after `prepareHost`, even before `switchVersion`. */
export function stagedPath({ files }: NodePayload, program: string): string {
  const file = files.find(({ path }) => posix.basename(path) === program);
  if (!file) throw new Error(`The payload has no ${program}.`);
  return storedPath(file);
}

/** Sends the archives that a prepared host lacks. `names` are in full, as containerd lists them. */
export function importImages(host: SshHost, options: Call & { images: readonly PayloadImages[] }): Promise<void> {
  const { owner, signal } = options;
  return host.acrossCuts(async () => {
    const survey = script(ownerGuard(owner), READ_STORE, READ_IMAGES);
    const report = new Report(await host.run(survey, { signal, what: 'list the images' }));
    await deliver(host, { ...options, report, programs: [], install: '' });
  }, signal);
}
