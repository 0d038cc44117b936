import { type ReactNode, useRef, useState } from 'react';
import { isHeld } from '../../shared/common/held-secret.ts';
import type { CallOutputs, Result } from '../../shared/common/ipc/contract.ts';
import type { Question } from '../../shared/common/platforms.ts';
import { Button } from '../ui/Button.tsx';
import { ComboBox } from './ComboBox.tsx';
import type { FieldProps } from './field-props.ts';
import { FilledField } from './FilledField.tsx';
import { LongTextField } from './LongTextField.tsx';
import { PathField } from './PathField.tsx';
import { Select } from './Select.tsx';
import { TextField } from './TextField.tsx';

type Listed = Result<CallOutputs['account.list']>;

/** Asks the account for a question's choices. They are asked for again when `key` has changed. */
export interface Lister {
  key: string;
  list: () => Promise<Listed>;
}

interface Props {
  question: Question;
  value: string;
  problem?: string;
  lister?: Lister;
  onChange: (value: string) => void;
}

/** One of a platform's questions, as the field that suits its kind. */
export function QuestionField({ question, lister, ...rest }: Props): ReactNode {
  const { label, help, kind, secret, choices = [] } = question;
  const isRequired = question.required && question.default === undefined && kind !== 'approval';
  // Nothing applies in place of a required answer, so its placeholder is only an example.
  const example = question.placeholder && `e.g. ${question.placeholder}`;
  const placeholder = isRequired ? example : question.placeholder || question.default;
  const field = { ...rest, label, help, placeholder, isRequired };

  if (kind === 'file' || kind === 'folder') return <PathField {...field} kind={kind} />;
  if (secret) return <SecretField {...field} hasLines={kind === 'lines'} />;
  if (kind === 'lines') return <LongTextField {...field} />;
  if (kind === 'choice') {
    const none = question.required || question.default !== undefined ? [] : [{ id: '', label: placeholder || 'None' }];
    return (
      <Select
        {...field}
        placeholder={placeholder || 'Choose one'}
        options={[...none, ...choices.map((choice) => ({ id: choice.value, label: choice.label }))]}
        value={rest.value || (question.default ?? none[0]?.id ?? null)}
        onChange={(key) => rest.onChange(String(key ?? ''))}
      />
    );
  }
  if (kind === 'pick' && lister) return <PickField {...field} choices={choices} lister={lister} />;
  if (choices.length > 0) return <ComboBox {...field} choices={choices} />;
  return <TextField {...field} />;
}

/** Fetches its choices only when it gets the focus, so that a half-typed region or server is never called. */
function PickField({ lister, ...props }: Parameters<typeof ComboBox>[0] & { lister: Lister }): ReactNode {
  const [latest, setLatest] = useState<{ key: string; result: Listed }>();
  const asking = useRef<string>(undefined);
  const result = latest?.key === lister.key ? latest.result : undefined;

  async function list(): Promise<void> {
    if (result?.ok || asking.current === lister.key) return;
    asking.current = lister.key;
    setLatest(undefined);
    const listed = await lister.list();
    if (asking.current !== lister.key) return;
    asking.current = undefined;
    setLatest({ key: lister.key, result: listed });
  }

  const choices = result?.ok ? result.value : props.choices;
  return <ComboBox {...props} choices={choices} whenEmpty={explainEmpty(result)} onFocus={list} />;
}

function explainEmpty(result: Listed | undefined): string {
  if (!result) return 'Asking the account…';
  return `${result.ok ? 'The account lists none.' : result.failure.message} You can type the answer.`;
}

interface SecretFieldProps extends FieldProps {
  label: string;
  hasLines?: boolean;
}

/** A password field, or dots and a Replace button once the main process holds the secret. */
function SecretField({ hasLines, ...props }: SecretFieldProps): ReactNode {
  const [wasReplaced, setWasReplaced] = useState(false);
  if (!isHeld(props.value)) {
    return hasLines ? (
      <LongTextField {...props} isSecret autoFocus={wasReplaced} />
    ) : (
      <TextField {...props} type="password" autoFocus={wasReplaced} />
    );
  }
  function replace(): void {
    setWasReplaced(true);
    props.onChange('');
  }
  return (
    <FilledField {...props} value="••••••••••••">
      <Button aria-label={`Replace ${props.label}`} onPress={replace}>
        Replace
      </Button>
    </FilledField>
  );
}
