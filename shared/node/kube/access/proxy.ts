import http from 'node:http';
import https from 'node:https';
import { invalidKubeconfig } from './read.ts';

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
