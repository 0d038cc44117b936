// Boots a test machine for each instance of an emulated cloud, and pulls its plug when the instance goes.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pause } from '../../../shared/node/async/wait.ts';
import { Lab } from '../machines/lab.ts';
import type { Machine } from '../machines/machine.ts';
import type { MachineImage } from '../machines/own-files.ts';
import { KUBERNETES } from '../machines/versions.ts';
import { API_PORT, createBalancer } from './balancer.ts';
import { makeImage } from './image.ts';
import { publishedImages } from './published-images.ts';
import { createRegistry } from './registry.ts';

const PASS_MS = 1500;
/** The versions of Kubernetes that the clouds have an image for. */
export const VERSIONS = Object.values(KUBERNETES);

export interface Launch {
  /** It holds the version of Kubernetes. */
  imageName: string;
  ip?: string;
  /** How cloud-init finds what the provider gave this instance. */
  files: Record<string, string>;
}

/** An emulator, as its guests need it. */
export interface Cloud {
  platform: string;
  /** What a user would export. */
  env: Record<string, string>;
  /** The answers for a cluster of that version. */
  variables(version: string): Record<string, string>;
  /** For `cluster create`. */
  createArgs: string[];
  /** For `cluster upgrade`. */
  upgradeArgs(version: string): string[];
  /** What the images of its controllers are told, beyond their manifests. */
  podEnv: Record<string, string>;
  /** The ids of the instances that are on. */
  instances(): Promise<string[]>;
  launchOf(id: string): Promise<Launch>;
  /** Adds this cloud's own programs to an image's folder. */
  equip?(programs: string): Promise<void>;
  /** `machines` has it, and the others that have booted. */
  booted(id: string, machines: Map<string, Machine>): Promise<void>;
  /** Those of the running machines that the API server's address leads to. */
  targets(machines: Map<string, Machine>): Promise<Machine[]>;
  /** The id of the instance that a Node's providerID names. */
  instanceOf(providerId: string): Promise<string | undefined>;
  /** All that a cluster may leave behind. */
  inventory(): Promise<unknown>;
}

export type CloudStarter = (lab: Lab, stack: AsyncDisposableStack) => Promise<Cloud>;

export async function startGuests(startCloud: CloudStarter) {
  await using stack = new AsyncDisposableStack();
  const lab = stack.use(await Lab.start(0));
  const cloud = await startCloud(lab, stack);
  const registry = stack.adopt(createRegistry(publishedImages(VERSIONS, cloud.podEnv)), (server) => {
    server.close().closeAllConnections();
  });
  const registryHost = await lab.serve(registry);
  const balancer = stack.use(createBalancer());
  await lab.serve(balancer.server, lab.virtualIp, API_PORT);

  const images = new Map<string, Promise<MachineImage>>();
  const boots = new Map<string, Promise<void>>();
  /** By their instances' ids. */
  const machines = new Map<string, Machine>();
  /** Of the guests themselves, and not of what runs on them. */
  const faults: unknown[] = [];
  const report = (error: unknown) => (faults.push(error), console.error(error));

  async function imageOf(version: string) {
    const image = await makeImage(lab, version, registryHost);
    await cloud.equip?.(image.programs);
    return image;
  }

  async function boot(id: string) {
    const { imageName, ip, files } = await cloud.launchOf(id);
    const version = VERSIONS.find((one) => imageName.includes(one));
    if (!version) throw new Error(`There is no image like ${imageName}.`);
    if (!images.has(version)) images.set(version, imageOf(version));
    const image = await images.get(version)!;
    const machine = await lab.add({ name: id, ip, image: { ...image, files: { ...image.files, ...files } } });
    machines.set(id, machine);
    await cloud.booted(id, machines);
  }

  async function pass() {
    const wanted = await cloud.instances();
    for (const id of wanted) if (!boots.has(id)) boots.set(id, boot(id).catch(report));
    const gone = [...machines].filter(([id]) => !wanted.includes(id));
    await Promise.all(gone.map(([, machine]) => machine.powerOff()));
    for (const [id] of gone) machines.delete(id);
    const running = new Map([...machines].filter(([, { isOn }]) => isOn));
    await balancer.leadTo((await cloud.targets(running)).map(({ ip }) => ip));
    for (const [id] of gone) await rm(join(lab.folder, id), { recursive: true });
  }

  const stopping = new AbortController();
  const following = (async () => {
    while (!stopping.signal.aborted) {
      await pass().catch(report);
      await pause(PASS_MS, stopping.signal).catch(() => {});
    }
  })();
  stack.defer(async () => {
    stopping.abort();
    await following;
    await Promise.all([...lab.machines.map((machine) => machine.powerOff()), ...boots.values()]);
  });
  const owned = stack.move();
  return { lab, cloud, machines, faults, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}

export type Guests = Awaited<ReturnType<typeof startGuests>>;
