import { writeFile } from 'node:fs/promises';
import { app, clipboard } from 'electron';
import * as engine from '../clusters/engine.ts';
import type { CallHandlers } from './dispatch.ts';
import type { FileDialogs } from './file-dialogs.ts';
import { modelCallHandlers } from './model-calls.ts';
import type { OwnRuns } from './own-runs.ts';
import type { PickedFiles } from './picked-files.ts';
import { saveLog, saveSecret } from './save-files.ts';

const ANSWERS_FILES = { name: 'Answers files', extensions: ['yaml', 'yml'] };
const IMAGE_ARCHIVES = { name: 'Image archives', extensions: ['tar', 'gz', 'tgz', 'zst'] };

export function callHandlers(runs: OwnRuns, dialogs: FileDialogs, picked: PickedFiles): CallHandlers {
  // Kept here so that Retry can load the same file without the page ever holding its path.
  const lastArchives = new Map<string, string>();

  return {
    ...modelCallHandlers(runs, dialogs, picked),
    'app.info': () => ({ version: app.getVersion(), platforms: engine.platformInfos() }),
    'clipboard.write': ({ text }) => clipboard.writeText(text),

    'answers.validate': (answers) => engine.validateAnswers(answers),
    'answers.check': (answers) => engine.checkMachine(answers),
    'answers.preview': (answers) => engine.previewAnswers(answers),
    'answers.save': (answers) => {
      const { answersFile } = await engine.previewAnswers(answers);
      const fileName = `${answers.name.replaceAll(/[^\w-]/g, '-')}.yaml`;
      return dialogs.save('Save answers', fileName, (path) => writeFile(path, answersFile));
    },
    'answers.load': async () => {
      const path = await dialogs.open('Load answers', ANSWERS_FILES);
      return path === undefined ? undefined : engine.readAnswersFile(path);
    },

    'cluster.create': (answers) => runs.start(() => engine.createCluster(answers)),
    'cluster.resume': ({ name }) => runs.start(() => engine.resumeCluster(name)),
    'cluster.start': ({ name }) => runs.start(() => engine.startCluster(name)),
    'cluster.stop': ({ name }) => runs.start(() => engine.stopCluster(name)),
    'cluster.delete': ({ name, force }) => runs.start(() => engine.deleteCluster(name, { force })),
    'cluster.loadImage': async ({ name, sameFile }) => {
      const remembered = sameFile ? lastArchives.get(name) : undefined;
      const archive = remembered ?? (await dialogs.open(`Load an image into ${name}`, IMAGE_ARCHIVES));
      if (archive === undefined) return undefined;
      lastArchives.set(name, archive);
      return runs.start(() => engine.loadImage(name, archive));
    },
    'run.cancel': ({ name }) => runs.cancel(name),

    'kubeconfig.copy': async ({ name }) => clipboard.writeText(await engine.readKubeconfig(name)),
    'kubeconfig.save': async ({ name }) => {
      const kubeconfig = await engine.readKubeconfig(name);
      return dialogs.save('Save kubeconfig', `${name}.kubeconfig`, (path) => saveSecret(path, kubeconfig));
    },
    'logs.save': ({ name, filter }) =>
      dialogs.save('Save log', `${name}.log`, (path) => saveLog(path, engine.readLogs(name), filter)),
  };
}
