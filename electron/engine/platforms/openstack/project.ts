// The services of one project in one region, after a sign-in.
import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { addressOf, call, type Session, signIn, versioned } from './keystone.ts';

/** By each service, its types in a catalog and the version that its address may lack. */
const SERVICES = {
  compute: { types: ['compute'], version: undefined },
  network: { types: ['network'], version: 'v2.0' },
  image: { types: ['image'], version: 'v2' },
  'load-balancer': { types: ['load-balancer'], version: 'v2.0' },
  'block-storage': { types: ['volumev3', 'block-storage'], version: undefined },
};
export type Service = keyof typeof SERVICES;

export class Project {
  readonly answers: Answers;
  readonly session: Session;
  readonly #signal: AbortSignal;

  private constructor(answers: Answers, session: Session, signal: AbortSignal) {
    this.answers = answers;
    this.session = session;
    this.#signal = signal;
  }

  static async open(answers: Answers, signal: AbortSignal): Promise<Project> {
    return new Project(answers, await signIn(answers, signal), signal);
  }

  get title(): string {
    return `The project ${this.session.project.name}`;
  }

  has(service: Service): boolean {
    return this.#address(service) !== undefined;
  }

  url(service: Service, path: string): URL {
    const [address, { version }] = [this.#address(service), SERVICES[service]];
    if (address) return version ? versioned(address, version, path) : new URL(`${address.replace(/\/+$/, '')}/${path}`);
    throw new SlipwayError('service-missing', `The catalog has no ${service} service for this region.`, {
      remedy: 'Check the region and the kind of endpoints.',
    });
  }

  async get<Shape>(service: Service, path: string, shape: z.ZodType<Shape>): Promise<Shape> {
    return this.request('GET', this.url(service, path), shape);
  }

  /** The items under `key`, from the first page. */
  async list<Item>(service: Service, path: string, key: string, item: z.ZodType<Item>): Promise<Item[]> {
    return (await this.get(service, path, z.object({ [key]: z.array(item) })))[key] ?? [];
  }

  async request<Shape>(method: 'GET' | 'DELETE', url: URL, shape: z.ZodType<Shape>): Promise<Shape> {
    const headers = { 'x-auth-token': this.session.token };
    return (await call(url, shape, this.answers, { method, headers, signal: this.#signal })).body;
  }

  #address(service: Service): string | undefined {
    return SERVICES[service].types.map((type) => addressOf(this.session, type, this.answers)).find(Boolean);
  }
}
