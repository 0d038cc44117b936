// Asks the program that a kind of file is for what such files mean.
import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { findPythonTool, type PythonTool } from '../../../scripts/setup/python-tools.ts';

/** Writes each file that has a text, by its path within `folder`. */
export function writeUserFiles(folder: string, files: Record<string, string | undefined>) {
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    if (text === undefined) continue;
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** One answer for each environment, from a single run of `ask-TOOL.py`. */
export async function askPython(tool: PythonTool, home: string, environments: NodeJS.ProcessEnv[]): Promise<any[]> {
  const found = findPythonTool(tool);
  if (!found) throw new Error(`${tool.name} is not installed. Run \`npm run setup\`.`);
  const env = { PATH: process.env.PATH, HOME: home, PYTHONPATH: found.packages };
  const running = promisify(execFile)(found.python, [join(import.meta.dirname, `ask-${tool.name}.py`)], { env });
  running.child.stdin!.end(JSON.stringify(environments));
  return JSON.parse((await running).stdout);
}
