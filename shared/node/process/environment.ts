export type Environment = Record<string, string>;

const PASSED_ON = ['PATH', 'LANG', 'TZ', 'SSL_CERT_FILE', 'SSL_CERT_DIR'];
const PROXIES = ['HTTP_PROXY', 'HTTPS_PROXY', 'http_proxy', 'https_proxy'];

function pick(names: readonly string[]): Environment {
  return Object.fromEntries(names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])));
}

/** All that a child inherits. The rest of ours may hold the user's keys or point at their kubeconfig. */
export function baseEnvironment(more: readonly string[] = []): Environment {
  return pick([...PASSED_ON, ...more]);
}

/** The user's proxy settings, for a child that reaches the outside world. Loopback and `direct` bypass the proxy. */
export function proxyEnvironment(direct: readonly string[] = []): Environment {
  const proxies = pick(PROXIES);
  if (Object.keys(proxies).length === 0) return {};
  const exceptions = [process.env.NO_PROXY || process.env.no_proxy, 'localhost', '127.0.0.1', ...direct];
  const noProxy = exceptions.filter(Boolean).join(',');
  return { ...proxies, NO_PROXY: noProxy, no_proxy: noProxy };
}

/** Makes `process.execPath` a plain Node, also when it is Electron. */
export const AS_NODE: Environment = { ELECTRON_RUN_AS_NODE: '1' };
