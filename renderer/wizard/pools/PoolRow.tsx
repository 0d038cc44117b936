import { ChevronDown, ChevronUp } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Pool } from '../../../shared/common/answers.ts';
import { countProblem, DISK_GIB, readCount, WORKERS } from '../../../shared/common/counts.ts';
import { withoutEmpty } from '../../../shared/common/maps.ts';
import { isAsked, type PoolKeys } from '../../../shared/common/platforms.ts';
import { Checkbox } from '../../fields/Checkbox.tsx';
import { CountField } from '../../fields/CountField.tsx';
import type { FieldProps } from '../../fields/field-props.ts';
import { QuestionField } from '../../fields/QuestionField.tsx';
import { TextField } from '../../fields/TextField.tsx';
import { EditorRow } from '../../forms/RowsEditor.tsx';
import { Fields } from '../../forms/Section.tsx';
import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useDraft } from '../draft.ts';
import { listerFor } from '../Questions.tsx';
import { ListField } from '../settings/ListField.tsx';
import { unlessEmpty } from '../settings/values.ts';
import type { Form } from '../use-form.ts';
import { LabelsAndTaints } from './LabelsAndTaints.tsx';
import { poolDetails } from './pool-words.ts';
import styles from './Pools.module.css';

interface Props {
  form: Form;
  pool: Pool;
  index: number;
  keys: PoolKeys;
  shows: Record<'machineType' | 'diskGiB' | 'zones' | 'spot', boolean>;
  /** It starts unfolded, and with the focus. */
  isNew: boolean;
  onChange: (change: Partial<Pool>) => void;
  onRemove: () => void;
}

const FOLDED = ['zones', 'labels', 'taints', 'spot', 'variables'] as const;

export function PoolRow({ form, pool, index, keys, shows, isNew, onChange, onRemove }: Props): ReactNode {
  const { answers } = form;
  const questions = useDraft((draft) => draft.questions);
  const [size, setSize] = useState(String(pool.size));
  const [disk, setDisk] = useState(String(pool.diskGiB ?? ''));
  const [isUnfolded, setIsUnfolded] = useState(isNew);
  const [loaded] = useState(Object.keys(pool.variables ?? {}));
  const place = `pool ${index + 1}`;
  const problemOf = (key: string, text?: string): string | undefined =>
    form.problemUnder(`pools.${index}.${key}`, text);
  // Not for a moment only: the fields would vanish with the key that puts the problem right.
  if (!isUnfolded && FOLDED.some((key) => problemOf(key))) setIsUnfolded(true);

  const questionOf = (variable = ''): (typeof questions)[number] | undefined =>
    questions.find((one) => one.variable === variable && isAsked(one, questions, answers.variables));
  const clusterValue = (variable = ''): string | undefined =>
    answers.variables[variable] ?? questionOf(variable)?.default;

  /** The cluster's own question, with the cluster's answer as what applies when it is left empty. */
  function ask(variable: string | undefined, field: FieldProps & { label: string }): ReactNode {
    const own = questionOf(variable);
    if (!own) return <TextField key={variable} {...field} />;
    const { label, value, problem } = field;
    const placeholder = clusterValue(variable) ?? 'As the cluster';
    return (
      <QuestionField
        key={variable}
        question={{ ...own, label, help: '', placeholder, default: undefined, required: false }}
        value={value}
        problem={problem}
        lister={listerFor(own, questions, answers)}
        onChange={field.onChange}
      />
    );
  }

  function typeSize(text: string): void {
    setSize(text);
    onChange({ size: readCount(text, WORKERS) ?? pool.size });
  }
  function typeDisk(text: string): void {
    setDisk(text);
    onChange({ diskGiB: readCount(text, DISK_GIB) });
  }

  const diskProblem = disk.trim() === '' ? undefined : countProblem(disk, DISK_GIB);
  const variables = new Set([...(keys.variables ?? []).filter((variable) => questionOf(variable)), ...loaded]);
  const refusal = problemOf('spot') ?? form.problemOf(`pools.${index}.variables`);
  const details = (
    <div className={styles.details}>
      <Fields>
        <LabelsAndTaints pool={pool} problemOf={problemOf} onChange={onChange} />
        {shows.zones && (
          <ListField
            label="Zones"
            placeholder={answers.zones?.join(', ') ?? 'Up to three, chosen for you'}
            initial={pool.zones}
            problem={problemOf('zones')}
            onChange={(zones) => onChange({ zones })}
          />
        )}
        {[...variables].map((variable) =>
          ask(variable, {
            label: questionOf(variable)?.label ?? variable,
            value: pool.variables?.[variable] ?? '',
            problem: problemOf(`variables.${variable}`),
            onChange: (text) =>
              onChange({ variables: unlessEmpty(withoutEmpty({ ...pool.variables, [variable]: text })) }),
          }),
        )}
      </Fields>
      {shows.spot && (
        <Checkbox
          label="Spot machines"
          help="They cost less, and the cloud may take them back at any time."
          isSelected={pool.spot ?? false}
          onChange={(spot) => onChange({ spot: spot || undefined })}
        />
      )}
      {refusal && <Notice tone="bad" title={refusal} />}
    </div>
  );
  const summary = poolDetails(pool).join(' · ');

  return (
    <EditorRow
      name={place}
      focusTurn={Number(isNew)}
      below={isUnfolded ? details : summary && <p className={styles.summary}>{summary}</p>}
      onRemove={onRemove}
    >
      <TextField
        label={`Name of ${place}`}
        value={pool.name}
        problem={problemOf('name', pool.name) ?? form.problemOf(`pools.${index}`)}
        onChange={(name) => onChange({ name })}
      />
      <CountField
        label={`Workers in ${place}`}
        range={WORKERS}
        value={size}
        problem={problemOf('size')}
        onChange={typeSize}
      />
      {shows.machineType &&
        ask(keys.machineType, {
          label: `Machine type of ${place}`,
          value: pool.machineType ?? '',
          problem: problemOf('machineType'),
          onChange: (text) => onChange({ machineType: text || undefined }),
        })}
      {shows.diskGiB && (
        <TextField
          label={`Disk of ${place} in GiB`}
          placeholder={clusterValue(keys.diskGiB)?.replace(/Gi$/, '')}
          value={disk}
          problem={diskProblem ?? problemOf('diskGiB')}
          holdsForm={diskProblem !== undefined}
          onChange={typeDisk}
        />
      )}
      <Button
        variant="quiet"
        icon={isUnfolded ? ChevronUp : ChevronDown}
        aria-label={`Details of ${place}`}
        aria-expanded={isUnfolded}
        onPress={() => setIsUnfolded(!isUnfolded)}
      />
    </EditorRow>
  );
}
