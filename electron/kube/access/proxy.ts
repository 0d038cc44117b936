import http from 'node:http';
import https from 'node:https';
import ipaddr from 'ipaddr.js';
import { invalidKubeconfig } from './read.ts';

function isExempt(host: string, port: string, exemption: string): boolean {
  if (exemption === '*') return true;
  if (ipaddr.isValidCIDR(exemption)) {
    const range = ipaddr.parseCIDR(exemption);
    return ipaddr.isValid(host) && ipaddr.parse(host).kind() === range[0].kind() && ipaddr.parse(host).match(range);
  }
  const [, name = exemption, onlyPort = port] =
    /^\[(.*)\](?::(\d+))?$/.exec(exemption) ?? /^([^:]*):(\d+)$/.exec(exemption) ?? [];
  const domain = name.replace(/^\*\./, '.');
  return onlyPort === port && (host === domain || host.endsWith(domain.startsWith('.') ? domain : `.${domain}`));
}

/** The proxy that the environment names for a server, by kubectl's rules: never for loopback, nor for NO_PROXY. */
export function proxyFromEnvironment(server: URL, env: NodeJS.ProcessEnv = process.env): string | undefined {
  const secure = server.protocol === 'https:';
  const proxy = secure ? env.HTTPS_PROXY || env.https_proxy : env.HTTP_PROXY || env.http_proxy;
  const host = server.hostname.replaceAll(/[[\]]/g, '');
  if (!proxy || host === 'localhost' || (ipaddr.isValid(host) && ipaddr.process(host).range() === 'loopback'))
    return undefined;
  const exemptions = (env.NO_PROXY || env.no_proxy || '')
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  if (exemptions.some((exemption) => isExempt(host, server.port || (secure ? '443' : '80'), exemption)))
    return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

export async function agentFor(server: URL, proxyUrl: string | undefined): Promise<http.Agent> {
  const secure = server.protocol === 'https:';
  const options = { keepAlive: true };
  if (!proxyUrl) return secure ? new https.Agent(options) : new http.Agent(options);
  const proxy = URL.parse(proxyUrl);
  if (proxy?.protocol === 'socks5:' || proxy?.protocol === 'socks5h:') {
    const { SocksProxyAgent } = await import('socks-proxy-agent');
    // kubectl leaves the server's name for the proxy to look up.
    return new SocksProxyAgent(proxy.href.replace(/^socks5:/, 'socks5h:'), options);
  }
  // The address is not quoted, since it may hold a password.
  if (proxy?.protocol !== 'http:' && proxy?.protocol !== 'https:')
    throw invalidKubeconfig("The proxy's address must start with http://, https:// or socks5://.");
  const { HttpProxyAgent, HttpsProxyAgent } = await import('hpagent');
  return secure ? new HttpsProxyAgent({ ...options, proxy }) : new HttpProxyAgent({ ...options, proxy });
}
