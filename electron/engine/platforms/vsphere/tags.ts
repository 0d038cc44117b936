// The provider takes only the ids of tags, so those of `tags` are looked up by category and name in vCenter's REST API.
import * as z from 'zod';
import type { Answers, FieldProblem } from '../../../../shared/common/answers.ts';
import { refuseProblems, SlipwayError } from '../../../../shared/common/errors.ts';
import { parseJson } from '../../../../shared/common/json.ts';
import { suggestion } from '../../../../shared/common/suggestion.ts';
import { base64 } from '../../../../shared/node/kube/objects.ts';
import { httpRequest } from '../cloud/http.ts';
import { serverOf, thumbprintOf } from './server.ts';

const Ids = z.array(z.string());
const Named = z.object({ id: z.string(), name: z.string() });
type Named = z.infer<typeof Named>;
/** vCenter describes one tag in each call. */
const CALLS_AT_ONCE = 10;

type Call = <Value>(method: string, path: string, value: z.ZodType<Value>, body?: object) => Promise<Value>;

function callWith(credential: Record<string, string>, answers: Answers, signal: AbortSignal): Call {
  const url = serverOf(answers);
  return async (method, path, value, body) => {
    const { status, text } = await httpRequest(new URL(`/rest/com/vmware/cis/${path}`, url), {
      method,
      headers: { 'content-type': 'application/json', ...credential },
      body: body && JSON.stringify(body),
      thumbprint: thumbprintOf(answers),
      signal,
    });
    const reply = value.safeParse(z.object({ value: z.unknown() }).safeParse(parseJson(text)).data?.value);
    if (status === 200 && reply.success) return reply.data;
    throw new SlipwayError('cloud-refused', `${url.host} did not list its tags (HTTP ${status}).`, {
      remedy: 'Check that this user may read tags and their categories, or leave tags out.',
    });
  };
}

/** Reads them until it has every name that is `wanted`. */
async function describe(call: Call, kind: string, ids: string[], wanted: string[]): Promise<Named[]> {
  const found: Named[] = [];
  while (found.length < ids.length && !wanted.every((name) => found.some((one) => one.name === name))) {
    const next = ids.slice(found.length, found.length + CALLS_AT_ONCE);
    found.push(...(await Promise.all(next.map((id) => call('GET', `tagging/${kind}/id:${id}`, Named)))));
  }
  return found;
}

async function idOf(call: Call, categories: Named[], key: string, value: string): Promise<string | FieldProblem> {
  const lacking = (what: string, wanted: string, among: Named[]): FieldProblem => {
    const names = among.map(({ name }) => name);
    const message = `${what} called ${JSON.stringify(wanted)} that this user can see.${suggestion(wanted, names)}`;
    return { field: `tags.${key}`, message };
  };
  const category = categories.find(({ name }) => name === key);
  if (!category) return lacking('vCenter has no tag category', key, categories);
  const listing = `tagging/tag/id:${category.id}?~action=list-tags-for-category`;
  const tags = await describe(call, 'tag', await call('POST', listing, Ids, { category_id: category.id }), [value]);
  return tags.find(({ name }) => name === value)?.id ?? lacking(`The category ${key} has no tag`, value, tags);
}

/** Refuses a tag that vCenter lacks. Slipway makes none, since they belong to the whole vCenter. */
export async function lookUpTags(answers: Answers, signal: AbortSignal): Promise<string[]> {
  const { tags = {}, variables } = answers;
  if (Object.keys(tags).length === 0) return [];
  const authorization = `Basic ${base64(`${variables.VSPHERE_USERNAME}:${variables.VSPHERE_PASSWORD}`)}`;
  const session = await callWith({ authorization }, answers, signal)('POST', 'session', z.string());
  const call = callWith({ 'vmware-api-session-id': session }, answers, signal);
  await using stack = new AsyncDisposableStack();
  // A session that cannot be ended expires by itself.
  stack.defer(async () => void (await call('DELETE', 'session', z.unknown()).catch(() => {})));

  const categories = await describe(call, 'category', await call('GET', 'tagging/category', Ids), Object.keys(tags));
  const found: (string | FieldProblem)[] = [];
  for (const [key, value] of Object.entries(tags)) found.push(await idOf(call, categories, key, value));
  refuseProblems(
    found.filter((one) => typeof one !== 'string'),
    undefined,
    'Create it in vCenter, under Tags & Custom Attributes, or name one that is there.',
  );
  return found.filter((one) => typeof one === 'string');
}
