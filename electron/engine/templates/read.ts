// A user's template file, and what can be told about it before any variable has a value.
import { dirname, join } from 'node:path';
import { namesIn } from '../../../shared/node/storage/files.ts';
import { readUserText } from '../../../shared/node/storage/user-files.ts';
import { missingClass } from './cluster-class.ts';
import { evaluate } from './evaluate.ts';
import { fill, type Filled } from './fill.ts';
import { objectsOf } from './objects.ts';
import { badTemplate, type Part, parseTemplate, type TemplateVariable, unlessInvalid, variablesIn } from './syntax.ts';

const MAX_TEMPLATE_BYTES = 4 * 1024 * 1024;
const MAX_VARIABLES = 500;
const REMEMBERED = 4;

export interface Template {
  text: string;
  parts: Part[];
  variables: TemplateVariable[];
  /** The variables that land in a Secret's data and nowhere else. */
  onlyInSecrets: Set<string>;
  /** The ClusterClass that its Cluster names and that it does not define. */
  missingClass: string | undefined;
}

/** Parsed templates by their text, since a form asks again at every keystroke. */
const remembered = new Map<string, Template>();

export function templateOf(text: string): Template {
  const known = remembered.get(text);
  if (known) return known;
  const parts = parseTemplate(text);
  const variables = variablesIn(parts);
  if (variables.length > MAX_VARIABLES)
    throw badTemplate(`It has over ${MAX_VARIABLES} variables, which is the limit.`);
  const sampled = (given: TemplateVariable[]): Filled =>
    fill(evaluate(parts, Object.fromEntries(given.map(({ name }) => [name, `sample-value-of-${name}`]))), () => true);
  const required = variables.filter((variable) => variable.required);
  // What is wrong with the YAML is reported once the real values are in.
  const template = {
    text,
    parts,
    variables,
    onlyInSecrets: unlessInvalid(() => sampled(variables).onlyInSecrets) ?? new Set<string>(),
    missingClass: text.includes('topology')
      ? unlessInvalid(() => missingClass(objectsOf(sampled(required))))
      : undefined,
  };
  remembered.set(text, template);
  for (const old of [...remembered.keys()].slice(0, -REMEMBERED)) remembered.delete(old);
  return template;
}

/** The template, followed by the ClusterClass that it needs if that file is in the same folder. */
export async function readTemplate(path: string): Promise<Template> {
  const template = templateOf(await readUserText(path, 'a template', MAX_TEMPLATE_BYTES));
  if (template.missingClass === undefined) return template;
  const classes = (await namesIn(dirname(path))).filter((name) => /^clusterclass-.+\.yaml$/.test(name));
  const file =
    classes.length === 1 ? classes[0] : classes.find((name) => name === `clusterclass-${template.missingClass}.yaml`);
  if (!file) return template;
  const room = MAX_TEMPLATE_BYTES - Buffer.byteLength(template.text) - 5;
  const text = await readUserText(join(dirname(path), file), 'a ClusterClass beside this template', room);
  return templateOf(`${template.text}\n---\n${text}`);
}

/** The template and its ClusterClass as one text, which needs no other file. */
export async function templateText(path: string): Promise<string> {
  return (await readTemplate(path)).text;
}
