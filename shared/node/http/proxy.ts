// Which proxy a request takes. The rules are Go's, so that Slipway, kubectl and the controllers all choose alike.
import { isIP } from 'node:net';
import { domainToASCII } from 'node:url';
import ipaddr from 'ipaddr.js';

/** An IPv4 address that is written as IPv6 counts as IPv4. */
function addressIn(text: string): ipaddr.IPv4 | ipaddr.IPv6 | undefined {
  return isIP(text) ? ipaddr.process(text) : undefined;
}

function isInRange(host: string, first: string, bits: number): boolean {
  const [address, start] = [addressIn(host), addressIn(first)];
  if (!address || address.kind() !== start?.kind()) return false;
  const width = start.toByteArray().length * 8;
  const prefix = isIP(first) === 6 ? bits - 128 + width : bits;
  return prefix >= 0 && prefix <= width && address.match(start, prefix);
}

/** `corp.test` covers that host and those below it. `.corp.test` and `*.corp.test` cover only those below. */
function isInDomain(host: string, name: string): boolean {
  const domain = (/^[ -~]*$/.test(name) ? name : domainToASCII(name)).replace(/^\*\./, '.');
  if (!domain || isIP(host)) return false;
  return domain.startsWith('.') ? host.endsWith(domain) : `.${host}`.endsWith(`.${domain}`);
}

function isExempt(host: string, port: string, exemption: string): boolean {
  if (exemption === '*') return true;
  const [, first, bits] = /^(.+)\/(\d+)$/.exec(exemption) ?? [];
  if (first) return isInRange(host, first, Number(bits));
  const [, name = exemption, onlyPort] = /^\[(.*)\]:(\d*)$/.exec(exemption) ?? /^([^:]*):(\d*)$/.exec(exemption) ?? [];
  if (onlyPort && onlyPort !== port) return false;
  return isIP(name) ? isInRange(host, name, isIP(name) === 6 ? 128 : 32) : isInDomain(host, name);
}

/** Without the brackets of an IPv6 address. */
export function hostOf({ hostname }: URL): string {
  return hostname.replaceAll(/[[\]]/g, '');
}

export function portOf({ port, protocol }: URL): string {
  return port || (protocol === 'https:' ? '443' : '80');
}

export function isLoopback(url: URL): boolean {
  return url.hostname === 'localhost' || addressIn(hostOf(url))?.range() === 'loopback';
}

/** The proxy that the environment names for a server: never for loopback, nor for NO_PROXY. */
export function proxyFromEnvironment(server: URL, env: NodeJS.ProcessEnv = process.env): string | undefined {
  const proxy = server.protocol === 'https:' ? env.HTTPS_PROXY || env.https_proxy : env.HTTP_PROXY || env.http_proxy;
  if (!proxy || isLoopback(server)) return undefined;
  const exemptions = (env.NO_PROXY || env.no_proxy || '').toLowerCase().split(',');
  if (exemptions.some((exemption) => isExempt(hostOf(server), portOf(server), exemption.trim()))) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}
