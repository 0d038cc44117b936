// An action's parameters: typed by its JSON Schema, given defaults, and validated.
import { type Schema, Validator } from '@cfworker/json-schema';
import { InputError, messageOf } from '../errors.ts';
import { suggestion } from '../suggestion.ts';
import type { CharmAction, CharmInfo } from './charm.ts';
import { parseConfigValue } from './config.ts';
import { isFields, ownValue } from '../maps.ts';

export type Params = Record<string, unknown>;

const MAX_KEY_DEPTH = 16;

const own = (map: unknown, key: string): unknown => (isFields(map) ? ownValue(map, key) : undefined);

function refusal(message: string, remedy = 'Correct the parameters and try again. Nothing was run.'): InputError {
  return new InputError('invalid-action', message, { remedy });
}

export function actionNamed({ name: charm, actions }: CharmInfo, name: string): CharmAction {
  const action = ownValue(actions, name);
  if (action) return action;
  const known = Object.keys(actions);
  throw refusal(
    `The charm "${charm}" has no action ${JSON.stringify(name)}.${suggestion(name, known)}`,
    known.length > 0 ? `Its actions are: ${known.join(', ')}.` : 'It has no actions at all.',
  );
}

/** Text stays text unless the schema asks for something else. What does not fit is left for validation to name. */
function typed(schema: unknown, text: string): unknown {
  const types = [own(schema, 'type') ?? []].flat();
  if (types.includes('string')) return text;
  if (types.length === 0) {
    const choices = own(schema, 'enum');
    return (Array.isArray(choices) ? choices : []).find((choice) => String(choice) === text) ?? text;
  }
  const flag = types.includes('boolean') ? parseConfigValue('boolean', text) : undefined;
  const number = parseConfigValue(types.includes('number') ? 'float' : 'int', text);
  try {
    return flag ?? number ?? (/^\s*[[{n]/.test(text) ? JSON.parse(text) : text);
  } catch {
    return text;
  }
}

function withValue(params: unknown, schema: unknown, [key = '', ...deeper]: string[], text: string): Params {
  const inner = own(own(schema, 'properties'), key);
  const value = deeper.length > 0 ? withValue(own(params, key), inner, deeper, text) : typed(inner, text);
  return { ...(isFields(params) ? params : {}), [key]: value };
}

/** From `KEY=VALUE` pairs. Dotted keys nest, and a list or a map is written as JSON. */
export function parseActionParams(action: CharmAction, given: Record<string, string>): Params {
  return Object.entries(given).reduce<Params>((params, [key, text]) => {
    const path = Object.hasOwn(action.params, key) ? [key] : key.split('.');
    if (path.includes('') || path.length > MAX_KEY_DEPTH)
      throw refusal(`${JSON.stringify(key)} is not a parameter's name: up to ${MAX_KEY_DEPTH} words, joined by dots.`);
    return withValue(params, { properties: action.params }, path, text);
  }, {});
}

function withDefaults(properties: unknown, params: Params): Params {
  const filled = Object.entries(isFields(properties) ? properties : {}).flatMap(
    ([key, schema]): [string, unknown][] => {
      const value = Object.hasOwn(params, key) ? params[key] : own(schema, 'default');
      if (value !== undefined && !isFields(value)) return [[key, value]];
      const inner = withDefaults(own(schema, 'properties'), value ?? {});
      return value || Object.keys(inner).length > 0 ? [[key, inner]] : [];
    },
  );
  return { ...params, ...Object.fromEntries(filled) };
}

function schemaProblem(schema: unknown, value: unknown): { path: string; why: string } | undefined {
  // A copy, because the validator marks the schema that it is given.
  const { errors } = new Validator(JSON.parse(JSON.stringify(schema)) as Schema, '4').validate(value);
  const deepest = errors.at(-1);
  return deepest && { path: deepest.instanceLocation.slice(1).replaceAll('/', '.'), why: deepest.error };
}

/** The parameters with their defaults filled in. Throws an InputError that names the first bad one. */
export function checkActionParams(action: CharmAction, given: Params): Params {
  const params = withDefaults(action.params, given);
  const known = Object.keys(action.params);
  const unknown = action.additionalProperties ? undefined : Object.keys(params).find((key) => !known.includes(key));
  if (unknown !== undefined)
    throw refusal(`The action has no parameter ${JSON.stringify(unknown)}.${suggestion(unknown, known)}`);
  const missing = action.required.filter((key) => !Object.hasOwn(params, key));
  if (missing.length > 0) throw refusal(`The action needs ${missing.map((key) => `"${key}"`).join(' and ')}.`);
  for (const key of known.filter((one) => Object.hasOwn(params, one))) {
    let problem;
    try {
      problem = schemaProblem(action.params[key], params[key]);
    } catch (error) {
      throw refusal(`The charm's schema for "${key}" cannot be used: ${messageOf(error)}`, 'Correct the charm.');
    }
    if (problem) throw refusal(`The parameter "${key}${problem.path}" is not valid: ${problem.why}`);
  }
  return params;
}
