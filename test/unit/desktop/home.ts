import { afterEach, beforeEach, vi } from 'vitest';
import { TestHome } from '../../support/home.ts';

/** Gives each test a state folder and a HOME of its own, in this process. */
export function useOwnHome() {
  let home: TestHome;
  beforeEach(() => {
    home = new TestHome();
    const variables = { SLIPWAY_HOME: home.file('state'), SLIPWAY_CACHE: home.file('cache'), HOME: home.file('') };
    for (const [name, value] of Object.entries({ ...variables, SLIPWAY_KEYCHAIN: 'off' })) vi.stubEnv(name, value);
    vi.stubEnv('KUBECONFIG', undefined);
  });
  afterEach(async () => {
    vi.unstubAllEnvs();
    await home[Symbol.asyncDispose]();
  });
  return (name: string, content?: string | Uint8Array) => home.file(name, content);
}
