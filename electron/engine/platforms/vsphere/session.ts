// The little of vCenter's SOAP API that is needed to sign in and read its inventory.
import { XMLParser } from 'fast-xml-parser';
import type { Answers } from '../../../../shared/common/answers.ts';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { httpRequest } from '../cloud/http.ts';
import { serverOf, thumbprintOf } from './server.ts';

export interface Reference {
  type: string;
  id: string;
}

/** An element, as its text or its children and attributes. Repeated children are an array. */
export type Xml = string | undefined | Xml[] | { [name: string]: Xml };

const PAGE_SIZE = 1000;
const parser = new XMLParser({
  removeNSPrefix: true,
  ignoreAttributes: (name): boolean => name !== 'type',
  parseTagValue: false,
  htmlEntities: true,
});

export function child(xml: Xml, ...path: string[]): Xml {
  return path.reduce((at, name) => (typeof at === 'object' && !Array.isArray(at) ? at[name] : undefined), xml);
}

export function children(xml: Xml, name: string): Xml[] {
  return [child(xml, name) ?? []].flat();
}

export function textOf(xml: Xml): string {
  const text = typeof xml === 'string' ? xml : child(xml, '#text');
  return typeof text === 'string' ? text : '';
}

export function element(name: string, text: string): string {
  return `<${name}>${text.replaceAll(/[<>&\r]/g, (character) => `&#${character.charCodeAt(0)};`)}</${name}>`;
}

function referenceElement(name: string, { type, id }: Reference): string {
  return element(name, id).replace('>', ` type="${type}">`);
}

function bodyOf(text: string): Xml {
  try {
    return child(parser.parse(text) as Xml, 'Envelope', 'Body');
  } catch {
    return undefined;
  }
}

export interface Retrieved extends Reference {
  properties: Record<string, Xml>;
}

export class Session {
  readonly #url: URL;
  readonly #thumbprint: string;
  readonly #signal: AbortSignal;
  #cookie: string | undefined;
  #content: Xml;

  private constructor(answers: Answers, signal: AbortSignal) {
    this.#url = serverOf(answers);
    this.#thumbprint = thumbprintOf(answers);
    this.#signal = signal;
  }

  static async open(answers: Answers, signal: AbortSignal): Promise<Session> {
    const { VSPHERE_USERNAME = '', VSPHERE_PASSWORD = '' } = answers.variables;
    const session = new Session(answers, signal);
    session.#content = await session.call('RetrieveServiceContent', { type: 'ServiceInstance', id: 'ServiceInstance' });
    const login = element('userName', VSPHERE_USERNAME) + element('password', VSPHERE_PASSWORD);
    await session.call('Login', session.#service('sessionManager', 'SessionManager'), login);
    return session;
  }

  get about(): { product: string; isVcenter: boolean } {
    const about = child(this.#content, 'about');
    return {
      product: textOf(child(about, 'fullName')),
      isVcenter: textOf(child(about, 'apiType')) === 'VirtualCenter',
    };
  }

  get root(): Reference {
    return this.#service('rootFolder', 'Folder');
  }

  #service(name: string, type: string): Reference {
    return { type, id: textOf(child(this.#content, name)) };
  }

  /** `parameters` is XML. Resolves with the method's return value. */
  async call(method: string, target: Reference, parameters = ''): Promise<Xml> {
    const request = `<${method} xmlns="urn:vim25">${referenceElement('_this', target)}${parameters}</${method}>`;
    const response = await httpRequest(this.#url, {
      headers: {
        'content-type': 'text/xml; charset=utf-8',
        soapaction: 'urn:vim25/6.7',
        ...(this.#cookie && { cookie: this.#cookie }),
      },
      body:
        '<Envelope xmlns="http://schemas.xmlsoap.org/soap/envelope/" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">' +
        `<Body>${request}</Body></Envelope>`,
      thumbprint: this.#thumbprint,
      signal: this.#signal,
    });
    const cookie = response.headers['set-cookie']?.find((one) => one.startsWith('vmware_soap_session='));
    this.#cookie = cookie?.split(';')[0] ?? this.#cookie;
    const body = bodyOf(response.text);
    const answer = child(body, `${method}Response`);
    if (answer !== undefined) return child(answer, 'returnval');
    throw this.#faultError(method, child(body, 'Fault'), response.status);
  }

  #faultError(method: string, fault: Xml, status: number): SlipwayError {
    const { host } = this.#url;
    if (!fault) {
      return new SlipwayError('not-vcenter', `${host} did not answer as vCenter does (HTTP ${status}).`, {
        remedy: 'Check the address, and that vCenter’s services are running.',
      });
    }
    const words = textOf(child(fault, 'faultstring')) || Object.keys(child(fault, 'detail') ?? {}).join(', ');
    return method === 'Login'
      ? new SlipwayError('credentials-refused', `${host} refused the sign-in: ${words}`, {
          remedy: 'Check the password, and that the user name has its domain, as in name@vsphere.local.',
        })
      : new SlipwayError('cloud-refused', `${host} refused ${method}: ${words}`, {
          remedy: 'Check that this user may read the inventory, then try again.',
        });
  }

  /** The named properties, by type, of everything of those types that the user can see. */
  async retrieve(wanted: Record<string, readonly string[]>): Promise<Retrieved[]> {
    const types = Object.keys(wanted).map((type) => element('type', type));
    const view = await this.call(
      'CreateContainerView',
      this.#service('viewManager', 'ViewManager'),
      referenceElement('container', this.root) + types.join('') + element('recursive', 'true'),
    );
    const contents = `<selectSet xsi:type="TraversalSpec"><type>ContainerView</type><path>view</path></selectSet>`;
    const start = referenceElement('obj', { type: 'ContainerView', id: textOf(view) });
    return this.#collect(wanted, `${start}<skip>true</skip>${contents}`);
  }

  async propertiesOf(object: Reference, paths: readonly string[]): Promise<Record<string, Xml>> {
    const [found] = await this.#collect({ [object.type]: paths }, referenceElement('obj', object));
    return found?.properties ?? {};
  }

  async #collect(wanted: Record<string, readonly string[]>, objects: string): Promise<Retrieved[]> {
    const collector = this.#service('propertyCollector', 'PropertyCollector');
    const sets = Object.entries(wanted).map(
      ([type, paths]) =>
        `<propSet>${element('type', type)}${paths.map((path) => element('pathSet', path)).join('')}</propSet>`,
    );
    const options = `<options><maxObjects>${PAGE_SIZE}</maxObjects></options>`;
    const spec = `<specSet>${sets.join('')}<objectSet>${objects}</objectSet></specSet>`;
    const found: Xml[] = [];
    let page = await this.call('RetrievePropertiesEx', collector, spec + options);
    for (;;) {
      found.push(...children(page, 'objects'));
      const token = textOf(child(page, 'token'));
      if (!token) break;
      page = await this.call('ContinueRetrievePropertiesEx', collector, element('token', token));
    }
    return found.map((one) => ({
      type: textOf(child(one, 'obj', '@_type')),
      id: textOf(child(one, 'obj')),
      properties: Object.fromEntries(
        children(one, 'propSet').map((set) => [textOf(child(set, 'name')), child(set, 'val')]),
      ),
    }));
  }

  /** vCenter allows only so many sessions. One that cannot be ended expires by itself. */
  async [Symbol.asyncDispose](): Promise<void> {
    await this.call('Logout', this.#service('sessionManager', 'SessionManager')).catch(() => {});
  }
}
