const MAX_LENGTH = 255;

/** `ssh` may paste an address into the user's ProxyCommand or `Match exec`, so nothing that a shell reads is let in. */
export function addressProblem(address: string): string | undefined {
  if (address === '') return 'Give the host’s address, such as admin@10.0.0.5.';
  if (address.length > MAX_LENGTH) return `An address has at most ${MAX_LENGTH} characters.`;
  const stray = /[^\w.@:%/[\]+-]/u.exec(address)?.[0];
  if (stray) return `An address cannot hold ${JSON.stringify(stray)}. Put options in your SSH configuration.`;
  if (/(^|[@/[])-/.test(address)) return 'Neither the user nor the host can start with a hyphen.';
  const [, scheme, user, host = ''] = /^(ssh:\/\/)?(?:(.*)@)?(.*)$/.exec(address) ?? [];
  if (user === '' || host === '' || `${user}${host}`.includes('/'))
    return 'Write it as host, user@host or ssh://user@host:port.';
  if (!scheme && /^[^:]+:\d+$/.test(host)) return `To give a port, write ssh://${address}.`;
  return undefined;
}
