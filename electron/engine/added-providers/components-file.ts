import { InputError } from '../../../shared/common/errors.ts';
import type { Question } from '../../../shared/common/platforms.ts';
import type { Manifest } from '../../../shared/node/kube/objects.ts';
import { readUserText, unusableFile } from '../../../shared/node/storage/user-files.ts';
import { parseObjects } from '../templates/objects.ts';
import { questionsOf } from '../templates/questions.ts';
import { templateOf } from '../templates/read.ts';
import { render } from '../templates/render.ts';
import { badTemplate } from '../templates/syntax.ts';
import { canServeWebhooks, launchOf } from '../platforms/custom/launch.ts';

const MAX_BYTES = 32 * 1024 * 1024;

export interface ComponentsFile {
  text: string;
  crds: Manifest[];
  /** Everything else, with its variables. */
  workload: string;
  questions: Question[];
}

/** Refuses one that could not be run with a manager that takes `flags`. */
export async function readComponents(path: string, flags: readonly string[]): Promise<ComponentsFile> {
  const text = await readUserText(path, 'a components file', MAX_BYTES);
  try {
    return understand(text, flags);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const why = error.message.replace(/./, (first) => first.toLowerCase()).replace(/\.$/, '');
    throw unusableFile(path, why, "Name the provider's infrastructure-components.yaml, or correct it.");
  }
}

function understand(text: string, flags: readonly string[]): ComponentsFile {
  const documents = text.split(/^(?=---)/m);
  // The other documents leave their line breaks, so that a line's number is the file's.
  const only = (crds: boolean): string =>
    documents
      .map((one) => (/^kind: *["']?CustomResourceDefinition/m.test(one) === crds ? one : one.replaceAll(/.+/g, '')))
      .join('');
  const crds = parseObjects(only(true));
  if (crds.length === 0) throw badTemplate('It defines no CustomResourceDefinition.');

  const template = templateOf(only(false));
  const questions = questionsOf(template).map((question): Question => ({
    ...question,
    help: `The provider's \${${question.variable}}.`,
    section: 'account',
    perVersion: undefined,
  }));
  const secrets = questions.filter(({ secret }) => secret).map(({ variable }) => variable);
  const sample = (name: string): string => (secrets.includes(name) ? `secret-${name}-sample` : '');
  const objects = render(template, Object.fromEntries(template.variables.map(({ name }) => [name, sample(name)])));
  const { args } = launchOf(objects, flags);
  const exposed = secrets.find((name) => args.some((word) => word.includes(sample(name))));
  if (exposed) throw badTemplate(`It passes ${exposed} as an argument, which any user here could read.`);

  const converts = crds.some(
    ({ spec }) => (spec as { conversion?: { strategy?: string } } | undefined)?.conversion?.strategy === 'Webhook',
  );
  if ((converts || objects.some(({ kind }) => kind.endsWith('WebhookConfiguration'))) && !canServeWebhooks(flags)) {
    throw badTemplate('It has webhooks, but the manager lacks --webhook-port or --webhook-cert-dir.');
  }
  return { text, crds, workload: template.text, questions };
}
