// YAML as OpenStack's tools read it, with PyYAML: `no` is false, and `0123` is the number 83.
import { isScalar, type Pair, type ScalarTag, visit } from 'yaml';
import { InputError } from '../../../../shared/common/errors.ts';
import { type Dialect, ONE_DOCUMENT, YamlFile } from '../../../../shared/node/yaml/read.ts';

/** Stands for a value that those tools would not send as it is written. */
export const RESPELLED = Symbol('respelled');

/** Numbers that Python prints as they are written. */
const KEPT_NUMBER = /^(0|-?[1-9]\d*|(?=.{3,16}$)-?(0(?!\.0000)|[1-9]\d*)\.(0|\d*[1-9]))$/;
const NUMBERS = [
  /[-+]?(0b[01_]+|0[0-7_]*|0x[\da-fA-F_]+|[1-9][\d_]*(:[0-5]?\d)*)/,
  /([-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)([eE][-+]\d+)?/,
  /[-+]?\d[\d_]*(:[0-5]?\d)+\.[\d_]*|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)/,
];

const implicit = (name: string, test: RegExp, resolve: (text: string) => unknown): ScalarTag => ({
  tag: `tag:yaml.org,2002:${name}`,
  default: true,
  test: new RegExp(`^(?:${test.source})$`),
  resolve,
});

const DIALECT: Dialect = {
  scalars: [
    implicit('null', /~|null|Null|NULL|/, () => null),
    implicit('bool', /yes|Yes|YES|true|True|TRUE|on|On|ON/, () => true),
    implicit('bool', /no|No|NO|false|False|FALSE|off|Off|OFF/, () => false),
    ...NUMBERS.map((test) => implicit('int', test, (text) => (KEPT_NUMBER.test(text) ? text : RESPELLED))),
    implicit('timestamp', /\d{4}-\d\d?-\d\d?([Tt]|[ \t]+)\d\d?:\d\d:\d\d.*/, () => RESPELLED),
    { tag: 'tag:yaml.org,2002:binary', resolve: () => RESPELLED },
  ],
  merge: true,
  refusesStrayTags: true,
  onlyOne: ONE_DOCUMENT,
};

const isMerge = ({ key }: Pair): boolean => isScalar(key) && key.type === 'PLAIN' && key.source === '<<';

/** Values are text, true, false, null or `RESPELLED`. */
export function parsePythonYaml(text: string, source: string): unknown {
  const remedy = 'Correct it and try again. A password with special characters needs quotes.';
  const file = new YamlFile(
    text,
    DIALECT,
    (why, { line }) => new InputError('clouds-file-invalid', `${source}:${line}: ${why}`, { remedy }),
  );
  // Versions of PyYAML differ in what they make of this.
  visit(file.documents[0] ?? null, {
    Map(_, { items }) {
      const second = items.filter(isMerge)[1];
      if (second)
        throw file.refusal(second.key, 'A map has "<<" twice. Write one, with a list: "<<: [*first, *second]".');
    },
  });
  return file.data();
}
