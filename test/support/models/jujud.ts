import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { componentFile } from '../../../electron/engine/components/index.ts';
import { createCa, issue } from '../../../electron/engine/system/certificates.ts';

/** Links the real Go program into `folder`/tools under each name, and returns that folder. */
export async function linkJujud(folder: string, ...names: string[]) {
  const [program, tools] = [await componentFile('jujud', 'bin/jujud'), join(folder, 'tools')];
  mkdirSync(tools, { recursive: true });
  for (const name of ['jujud', ...names]) symlinkSync(program, join(tools, name));
  return tools;
}

export async function operatorKeys(application: string) {
  const authority = await createCa('model');
  return { caCert: authority.cert, identity: await issue(authority, { name: application, hosts: [application] }) };
}
