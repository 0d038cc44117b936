/** What one of the system's own programs prints. They say "none" with an exit code; any other failure rejects. */
export async function query(program: string, args: string[], env?: NodeJS.ProcessEnv): Promise<string> {
  // Linux never asks, and every command there would pay for loading it.
  const { execFile } = await import('node:child_process');
  return new Promise((resolve, reject) => {
    execFile(program, args, { env, windowsHide: true }, (error, output) =>
      error && typeof error.code !== 'number' ? reject(error) : resolve(output.trim()),
    );
  });
}
