// Making a bare host ready for kubeadm. Everything here can be repeated, and carries on after a cut.
import { posix } from 'node:path';
import { together, unlessAborted } from '../../../../../shared/node/async/wait.ts';
import type { NodePayload, PayloadFile, PayloadImages } from '../../../components/node-payload.ts';
import { kubeletScript, runtimeScript } from './activate.ts';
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

/** Files, and what to do once they are on the host. */
interface Stage {
  blobs: readonly Blob[];
  use?: { script: string; what: string; says?: string } | false;
}

function imageStages(owner: string, images: readonly PayloadImages[], report: Report): Stage[] {
  return lackedImages(images, report).map((image) => ({
    blobs: [blobOfImages(image)],
    use: {
      script: importScript(owner, image),
      what: 'import images',
      says: `Importing ${image.names.join(', ') || 'images'}.`,
    },
  }));
}

/** The host works on one stage while the files of the next are on their way. */
async function deliver(host: SshHost, stages: readonly Stage[], report: Report, call: Call): Promise<void> {
  const awaited = stages.map((stage) => ({ ...stage, arrival: Promise.withResolvers<void>() }));
  const onArrived = (index: number): void => awaited[index]?.arrival.resolve();
  const batches = stages.map(({ blobs }) => blobs);
  const send = (signal: AbortSignal): Promise<void> =>
    sendBatches(host, batches, { owner: call.owner, report, onArrived, signal });
  async function work(signal: AbortSignal): Promise<void> {
    for (const { arrival, use } of awaited) {
      await unlessAborted(arrival.promise, signal);
      if (!use) continue;
      if (use.says) host.log(use.says);
      await host.run(use.script, { signal, what: use.what });
    }
  }
  await together([send, work], call.signal);
}

const isOfKubernetes = ({ path }: PayloadFile): boolean => posix.basename(path).startsWith('kube');

function bring(host: SshHost, options: PrepareOptions, opening: string, switches: boolean): Promise<void> {
  const { owner, payload, virtualIp, signal } = options;
  const survey = script(opening, virtualIp && sh`note address ${virtualIp}`, SURVEY);
  return host.acrossCuts(async () => {
    const report = new Report(await host.run(survey, { signal, what: 'claim the host' }));
    requireClaimed(report, owner, host.address);
    const isUsed = switches || report.one('node') === undefined;
    const { files, images, pauseImage } = payload;
    const [runtime, kubernetes] = [files.filter((file) => !isOfKubernetes(file)), files.filter(isOfKubernetes)];
    const kind = readKind(report);
    const stages: Stage[] = [
      {
        blobs: runtime,
        use: isUsed && { script: runtimeScript(owner, runtime, pauseImage, kind), what: 'set up containerd' },
      },
      ...imageStages(owner, images, report),
      {
        blobs: kubernetes,
        use: isUsed && { script: kubeletScript(owner, kubernetes, images, kind), what: 'set up kubelet' },
      },
    ];
    await deliver(host, stages, report, options);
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
    await deliver(host, imageStages(owner, options.images, report), report, options);
  }, signal);
}
