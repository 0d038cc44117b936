// The variables in clusterctl's own configuration file, found and read as clusterctl does it.
import { existsSync } from 'node:fs';
import { extname, isAbsolute, join } from 'node:path';
import { InputError } from '../../../shared/common/errors.ts';
import { isFields, ownValue } from '../../../shared/common/maps.ts';
import type { Question } from '../../../shared/common/platforms.ts';
import { os } from '../../../shared/node/os/index.ts';
import { readUserText, unusableFile } from '../../../shared/node/storage/user-files.ts';
import { YamlFile } from '../../../shared/node/yaml/read.ts';
import { plainValue } from '../templates/kube-yaml.ts';
import type { Given } from './draft.ts';

const MAX_BYTES = 1024 * 1024;
/** In the order in which clusterctl tries them. */
const ENDINGS = ['json', 'toml', 'yaml', 'yml', 'dotenv', 'env'];
/** Stands for a value that clusterctl would not use as it is written, such as `0123`, which it makes 83. */
const RESPELLED = Symbol('respelled');

export class ClusterctlConfig {
  readonly path: string;
  /** By name in capitals, since case does not count. */
  readonly #values = new Map<string, unknown[]>();

  /** A variable that the environment sets, even to an empty value, is left out, since the environment wins. */
  constructor(path: string, content: object, environment: NodeJS.ProcessEnv) {
    this.path = path;
    for (const [key, value] of Object.entries(content)) {
      const name = key.toUpperCase();
      if (value !== null && ownValue(environment, name) === undefined)
        this.#values.set(name, [...(this.#values.get(name) ?? []), value]);
    }
  }

  /** A value is refused only when it is asked for, since the file serves all of the user's providers. */
  get(variable: string): Given | undefined {
    const [text, ...more] = this.#values.get(variable.toUpperCase()) ?? [];
    if (text === undefined) return undefined;
    const place = `${variable} in ${this.path}`;
    if (more.length > 0) throw invalid(`${place} is set twice.`, 'Keep one of them.');
    if (typeof text === 'string') return { text, place };
    throw invalid(`${place} is not read by clusterctl as the text that is written.`, 'Put the value in quotes.');
  }

  /** The variables whose values are text, in the form of an environment. */
  get variables(): Record<string, string> {
    return Object.fromEntries(
      [...this.#values].flatMap(([name, [text, ...more]]) =>
        typeof text === 'string' && more.length === 0 ? [[name, text]] : [],
      ),
    );
  }

  /** Whether the file names another server or user than these answers do. */
  contradicts(answers: Partial<Record<string, string>>, questions: readonly Question[]): boolean {
    const own = this.variables;
    return questions.some(
      ({ variable, section, secret }) =>
        section === 'account' && !secret && own[variable] && answers[variable] && own[variable] !== answers[variable],
    );
  }
}

function invalid(message: string, remedy: string): InputError {
  return new InputError('clusterctl-config-invalid', message, { remedy });
}

function parse(text: string, path: string): unknown {
  function resolve(written: string): unknown {
    const value = plainValue(written);
    // Unlike a template, this file keeps `yes` and `off` as text.
    if (typeof value === 'boolean') return /^(true|false)$/i.test(written) ? String(value) : written;
    if (typeof value === 'number')
      return /^-?[1-9]\d{0,17}$/.test(written) || (String(value) === written && !written.includes('e'))
        ? written
        : RESPELLED;
    return /^(\d{4}-\d\d?-\d\d?($|[Tt ]\d\d?:\d)|[-+]?\.(inf|nan)$)/i.test(written) ? RESPELLED : value;
  }
  const scalars = [
    { tag: 'tag:yaml.org,2002:null', default: true, test: /^(?!<<$)/, resolve },
    ...['bool', 'int', 'float'].map((name) => ({ tag: `tag:yaml.org,2002:${name}`, resolve })),
    { tag: 'tag:yaml.org,2002:binary', resolve: (): symbol => RESPELLED },
  ];
  const dialect = { scalars, merge: true, refusesRepeatedKeys: true, refusesStrayTags: true };
  return new YamlFile(text, dialect, (why, { line }) =>
    invalid(`${path}:${line}: ${why}`, 'Correct the file and try again. Nothing was changed.'),
  ).data();
}

export async function readClusterctlConfig(environment: NodeJS.ProcessEnv): Promise<ClusterctlConfig | undefined> {
  const { HOME, USERPROFILE, XDG_CONFIG_HOME = '' } = environment;
  const home = HOME ?? USERPROFILE;
  if (!home) return undefined;
  const settings = isAbsolute(XDG_CONFIG_HOME) ? XDG_CONFIG_HOME : os.configFolder(home);
  const path = [join(settings, 'cluster-api'), join(home, '.cluster-api')]
    .flatMap((folder) => ENDINGS.map((ending) => join(folder, `clusterctl.${ending}`)))
    .find((one) => existsSync(one));
  if (!path) return undefined;
  if (!/^\.(json|ya?ml)$/.test(extname(path)))
    throw unusableFile(
      path,
      'Slipway reads clusterctl’s variables only from YAML or JSON',
      'Rewrite it as clusterctl.yaml.',
    );
  const content = parse(await readUserText(path, 'clusterctl’s settings', MAX_BYTES), path) ?? {};
  if (!isFields(content))
    throw unusableFile(path, 'it is not a set of "NAME: value" lines', 'Correct it and try again.');
  return new ClusterctlConfig(path, content, environment);
}
