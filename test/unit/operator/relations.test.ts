// Relations and granted secrets, rule by rule: the real planner, sessions and hook commands over stores in memory.
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { afterChange } from '../../../agent/relations/bag.ts';
import type { BagChange } from '../../../agent/relations/relation.ts';
import { MAX_BAG_BYTES, relationsDigest } from '../../../shared/common/models/relations.ts';
import { MemoryModel } from '../../support/models/memory-model.ts';

/** `web/0` and `db/0` lead. Relation 0 is db's peers, and 1 is between the two. */
async function related() {
  const model = new MemoryModel();
  model.relate('db:ring');
  model.relate('db:sql', 'web:store');
  for (const unit of ['db/0', 'db/1', 'web/0', 'web/1']) model.addUnit(unit);
  await model.settle();
  return model;
}

describe('hook order', () => {
  test('a new unit hears of its relations before it starts, peers first, and of their units afterwards', async () => {
    const model = await related();
    model.addUnit('db/2');
    const meet = (endpoint: string, unit: string) =>
      ['joined', 'changed'].map((kind) => `${endpoint}-relation-${kind} ${unit}`);
    expect(await model.settle()).toEqual({
      'db/2': [
        ...[
          'install',
          'ring-relation-created',
          'sql-relation-created',
          'leader-settings-changed',
          'config-changed',
          'start',
        ],
        ...[meet('ring', 'db/0'), meet('ring', 'db/1'), meet('sql', 'web/0'), meet('sql', 'web/1')].flat(),
      ],
      'db/0': meet('ring', 'db/2'),
      'db/1': meet('ring', 'db/2'),
      'web/0': meet('store', 'db/2'),
      'web/1': meet('store', 'db/2'),
    });
  });

  test.each([
    [
      'db/1',
      'relation-set -r 1 a=1',
      { 'web/0': ['store-relation-changed db/1'], 'web/1': ['store-relation-changed db/1'] },
    ],
    [
      'db/0',
      'relation-set -r 1 --app a=1',
      { 'web/0': ['store-relation-changed'], 'web/1': ['store-relation-changed'] },
    ],
    ['db/0', 'relation-set -r 0 a=1', { 'db/1': ['ring-relation-changed db/0'] }],
    ['db/0', 'relation-set -r 0 --app a=1', { 'db/0': ['ring-relation-changed'], 'db/1': ['ring-relation-changed'] }],
    ['db/0', 'relation-set -r 1 a=1; relation-set -r 1 a= b=', {}],
    ['db/0', 'relation-set -r 1 a=1; relation-get -r 9', {}],
  ])('on %s, `%s` is heard by the right units', async (unit, script, hooks) => {
    const model = await related();
    await model.run(unit, script);
    expect(await model.settle()).toEqual(hooks);
  });

  test('a unit that goes breaks its relations before it stops, peers last, and is the departing one', async () => {
    const model = await related();
    const departing = new Set<string>();
    model.onHook = (_, env) => void departing.add(env.JUJU_DEPARTING_UNIT ?? 'none');
    model.removeUnit('db/1');
    expect(await model.settle()).toMatchObject({
      'db/1': [
        ...['sql-relation-departed web/0', 'sql-relation-departed web/1', 'sql-relation-broken'],
        ...['ring-relation-departed db/0', 'ring-relation-broken', 'stop', 'remove'],
      ],
      'web/0': ['store-relation-departed db/1'],
    });
    expect([...departing]).toEqual(['db/1', 'none']);
  });

  test('a hook sees the units that it has been told of, and a broken relation is no longer listed', async () => {
    const model = await related();
    const seen: string[] = [];
    model.onHook = async (run, env) => {
      if (env.JUJU_UNIT_NAME === 'web/0') seen.push((await run('relation-ids; relation-list')).replaceAll('\n', ' '));
    };
    model.relations[1].life = 'dying';
    model.relate('db:sql', 'web:store');
    await model.settle();
    expect(seen).toEqual([
      ...['store:1 db/1', 'store:1', '', 'store:2'],
      ...['store:2 db/0', 'store:2 db/0', 'store:2 db/0 db/1', 'store:2 db/0 db/1'],
    ]);
  });

  test('a later unit with the same number is a new one, with none of the data', async () => {
    const model = await related();
    await model.run('db/1', 'relation-set -r 1 old=yes');
    model.removeUnit('db/1');
    await model.settle(['db/1']);
    model.addUnit('db/1');
    await model.settle(['db/1']);
    expect((await model.settle())['web/0']).toEqual(
      ['departed', 'joined', 'changed'].map((kind) => `store-relation-${kind} db/1`),
    );
    expect(await model.run('web/0', 'relation-get -r 1 old db/1')).toBe('');
  });

  test('whatever happens between hooks, each unit hears a true story to its end', async () => {
    const unit = fc.constantFrom('db/0', 'db/1', 'web/0', 'web/1');
    const act = fc.constantFrom('step', 'step', 'step', 'step', 'set', 'remove', 'add', 'toggle');
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(act, unit), { minLength: 30, maxLength: 120 }), async (acts) => {
        const model = await related();
        const stories = new Map<string, string>();
        const heard = new Map<string, string>();
        model.onHook = async (run, { JUJU_UNIT_NAME, JUJU_RELATION_ID, JUJU_REMOTE_UNIT, JUJU_HOOK_NAME }) => {
          if (!JUJU_RELATION_ID) return;
          const key = `${JUJU_UNIT_NAME} ${JUJU_RELATION_ID}`;
          stories.set(key, `${stories.get(key) ?? ''}${JUJU_HOOK_NAME.split('-').at(-1)}${JUJU_REMOTE_UNIT} `);
          if (JUJU_HOOK_NAME.endsWith('changed')) heard.set(`${key} ${JUJU_REMOTE_UNIT}`, await run('relation-get n'));
        };
        for (const [index, [what, name]] of acts.entries()) {
          const last = model.relations.at(-1)!;
          if (what === 'step') await model.step(name);
          if (what === 'set' && model.has(name)) await model.run(name, `relation-set -r ${last.id} n=${index}`);
          if (what === 'remove') model.removeUnit(name);
          if (what === 'add') model.addUnit(name);
          if (what === 'toggle' && last.life === 'alive') last.life = 'dying';
          else if (what === 'toggle') model.relate('db:sql', 'web:store');
        }
        await model.settle();
        for (const story of stories.values()) {
          expect(story).not.toMatch(/joined(\S+) (?!changed\1 )/);
          expect(story).not.toMatch(/broken (?!created|$)|(?<!^|broken )created/);
          expect(story).not.toMatch(/joined(\S+) (?:(?!departed\1 )\S+ )*(?:broken|joined\1 )/);
        }
        const { id, life } = model.relations.at(-1)!;
        const present = model.bags.filter((bag) => !bag.left && bag.relation > 0);
        expect(present.map(({ relation, owner }) => `${relation} ${owner}`).sort()).toEqual(
          life === 'alive' ? model.unitNames().map((name) => `${id} ${name}`) : [],
        );
        for (const { owner, values } of present.filter((bag) => bag.owner.startsWith('db')))
          for (const reader of model.unitNames().filter((name) => name.startsWith('web')))
            expect(heard.get(`${reader} store:${id} ${owner}`) ?? '').toBe(new Map(values).get('n') ?? '');
      }),
      { seed: 7, numRuns: 60 },
    );
  });
});

describe('data', () => {
  test.each([
    ['web/1', 'relation-get -r 1 --app a db', 'sql'],
    ['web/1', 'relation-get -r store:1 --app a db/1', 'sql'],
    ['db/0', 'relation-get -r 1 --app a db', 'sql'],
    ['db/1', 'relation-get -r 0 --app a db', 'ring'],
    ['db/1', 'relation-get -r 0 egress-subnets db/0', '10.96.0.1/32'],
    ['db/1', 'relation-set -r 1 __proto__=a=b; relation-get -r 1 __proto__ db/1', 'a=b'],
    ['db/1', 'relation-list -r 1 --app; relation-list -r 0 --app; relation-ids ring', 'web\ndb\nring:0'],
    ['db/1', 'relation-model-get -r 1', 'uuid: model'],
    ['db/1', 'relation-get -r 1 --app a db', /^ERROR permission denied: .*not the leader/],
    ['db/1', 'relation-set -r 1 --app a=1', /^ERROR permission denied: .*not the leader/],
    ['db/1', 'relation-set -r 0 --app a=1', /^ERROR permission denied: .*not the leader/],
    ['db/0', 'relation-get -r 1 - db/1', /^ERROR permission denied/],
    ['db/0', 'relation-get -r 0 - web/0', /^ERROR permission denied/],
    ['web/0', 'relation-get -r 0 - db/0', /relation not found/],
    ['web/0', 'network-get store -r 0', /relation not found/],
    ['web/0', 'relation-get -r 1 - db', /add --app/],
    ['web/0', 'relation-list', /no relation id/],
  ])('on %s, `%s`', async (unit, script, expected) => {
    const model = await related();
    await model.run('db/0', 'relation-set -r 0 --app a=ring; relation-set -r 1 --app a=sql');
    expect(await model.run(unit, script)).toEqual(
      typeof expected === 'string' ? expected : expect.stringMatching(expected),
    );
  });

  test('a bag has a limit', async () => {
    const model = await related();
    const half = 'x'.repeat(MAX_BAG_BYTES / 2);
    expect(await model.run('db/0', `relation-set -r 1 a=${half}; relation-set -r 1 b=${half}`)).toContain(
      'over 900 KiB',
    );
  });

  test('application data is not committed by a unit that has lost the lead meanwhile', async () => {
    const model = await related();
    await model.run('web/0', 'relation-set -r 1 a=1');
    model.onHook = async (run) => {
      await run('relation-set --app b=2');
      model.leaders.clear();
    };
    await expect(model.step('db/0')).rejects.toThrow('not the leader');
  });

  test('addresses follow the pod, unless the charm has set its own, and each change shows in the digest', async () => {
    const model = await related();
    await model.run('db/0', 'relation-set -r 1 ingress-address=db.example');
    const digest = relationsDigest(model, 'web');
    Object.assign(model, { serviceAddress: undefined, podAddress: 'fd00::7' });
    await model.settle();
    expect(JSON.parse(await model.run('web/0', 'relation-get -r 1 - db/0 --format=json'))).toEqual({
      'ingress-address': 'db.example',
      'private-address': 'fd00::7',
      'egress-subnets': 'fd00::7/128',
    });
    expect(relationsDigest(model, 'web')).not.toBe(digest);
  });

  test("a dead leader's commit arrives once, and undoes nothing of the next leader's", () => {
    const change = (writer: string, stamp: number, ...keys: [string, string, string][]): BagChange => ({
      ...{ relation: 1, owner: 'db', writer, stamp, enters: false },
      keys: keys.map(([key, before, value]) => ({ key, before, value })),
    });
    const late = change('db/0', 10, ['a', '', 'old'], ['b', '', 'old']);
    const bag = afterChange(afterChange(undefined, change('db/1', 20, ['a', '', 'new'])), late);
    expect(bag).toMatchObject({ version: 21, values: Object.entries({ a: 'new', b: 'old' }) });
    expect(afterChange(afterChange(bag, change('db/1', 30, ['b', 'old', ''])), late)).toBeUndefined();
  });
});

describe('granted secrets', () => {
  async function shared(flags = '') {
    const model = await related();
    const id = await model.run('db/0', 'secret-add --label theirs key=one');
    await model.run('db/0', `secret-grant ${id} -r 1 ${flags}`);
    const read = (unit: string, how = '') => model.run(unit, `secret-get ${id} key ${how}`);
    return { model, id, read };
  }

  test('a consumer tracks a revision, and the owner hears when the last one has moved on', async () => {
    const { model, id, read } = await shared();
    expect([await read('web/0', '--label mine'), await read('web/1')]).toEqual(['one', 'one']);
    await model.run('db/0', `secret-set ${id} key=two`);
    expect(await model.settle()).toEqual({ 'web/0': ['secret-changed mine'], 'web/1': ['secret-changed'] });
    expect([await read('web/0', '--peek'), await read('web/0'), await read('web/0', '--refresh')]).toEqual([
      'two',
      'one',
      'two',
    ]);
    expect(await model.settle()).toEqual({});
    await read('web/1', '--refresh');
    expect(await model.settle()).toEqual({ 'db/0': ['secret-remove theirs'] });
  });

  test('a grant to one unit is for that unit, and for reading only', async () => {
    const { model, id, read } = await shared('--unit web/0');
    expect(await read('web/0')).toBe('one');
    expect(await read('web/1')).toContain('permission denied');
    for (const command of [
      `set ${id} key=x`,
      `remove ${id}`,
      `info-get ${id}`,
      `grant ${id} -r 1`,
      `revoke ${id} -r 1`,
    ])
      expect(await model.run('web/0', `secret-${command}`)).toContain('permission denied');
    expect(await model.run('web/0', 'secret-ids; secret-get --label theirs')).toMatch(/^ERROR .* not found/);
    expect(await model.run('db/1', `secret-grant ${id} -r 1`)).toContain('not the leader');
    expect(await model.run('db/0', `secret-grant ${id} -r 1 --unit db/1`)).toContain('a unit of "web"');
  });

  test("a secret's next rotation is known from the hook after the one that adds it", async () => {
    const { model } = await shared();
    const info = 'secret-info-get --label new';
    const first = await model.run('db/0', `secret-add --label new --rotate daily key=1; ${info}`);
    expect(first).toContain('daily');
    expect(first).not.toContain('rotates');
    expect(await model.run('db/0', info)).toContain('rotates');
  });

  test('one hook may remove a secret twice, and its readers then find none', async () => {
    const { model, id, read } = await shared();
    expect(await model.run('db/0', `secret-remove ${id} --revision 1; secret-remove ${id}`)).toBe('');
    expect(await read('web/0')).toContain('not found');
    expect(await model.run('db/0', `secret-remove ${id}`)).toContain('not found');
  });

  test.each(['-r 1', '-r 1 --unit web/0', '--app web', '--unit web/0'])('secret-revoke %s', async (flags) => {
    const { model, id, read } = await shared('--unit web/0');
    await model.run('db/0', `secret-revoke ${id} -r 0; secret-revoke ${id} --unit web/1`);
    expect(await read('web/0')).toBe('one');
    await model.run('db/0', `secret-revoke ${id} ${flags}; secret-set ${id} key=two`);
    expect(await read('web/0')).toContain('permission denied');
    expect(await model.settle()).toEqual({ 'db/0': ['secret-remove theirs'] });
  });

  test('a grant holds through relation-broken, and not for the next relation of the two', async () => {
    const { model, id, read } = await shared();
    await read('web/0', '--label mine');
    let last = '';
    model.onHook = async (run, env) => {
      if (env.JUJU_HOOK_NAME === 'store-relation-broken') last = await run(`secret-get ${id} key`);
    };
    model.relations[1].life = 'dying';
    model.relate('db:sql', 'web:store');
    await model.settle();
    expect([last, await read('web/0')]).toEqual(['one', expect.stringContaining('permission denied')]);
    expect(model.secrets[0].consumers).toEqual({});

    await model.run('db/0', `secret-grant ${id} -r 2`);
    expect(await model.run('web/0', 'secret-get --label mine')).toContain('not found');
    expect(model.secrets[0].grants).toEqual([{ relation: 2, to: 'web' }]);
  });
});
