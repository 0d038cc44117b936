import { Plus, RotateCw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Answers } from '../../../shared/common/answers.ts';
import { MAX_HOSTS } from '../../../shared/common/hosts.ts';
import { Help } from '../../forms/Section.tsx';
import { Button } from '../../ui/Button.tsx';
import { changeAnswers, goOn, useDraft } from '../draft.ts';
import { FormNotices } from '../FormNotices.tsx';
import { Questions } from '../Questions.tsx';
import { StepFrame } from '../StepFrame.tsx';
import { fieldOf, isAboutHosts, isHostsField } from '../steps.ts';
import { useForm } from '../use-form.ts';
import { rowsOf, withHosts } from './host-list.ts';
import { HostRow } from './HostRow.tsx';
import styles from './Hosts.module.css';
import { Pools } from './Pools.tsx';

export function HostsStep({ answers }: { answers: Answers }): ReactNode {
  const form = useForm(answers);
  const questions = useDraft((draft) => draft.questions).filter(isAboutHosts);
  const [round, setRound] = useState(0);
  const [focused, setFocused] = useState(answers.hosts ? undefined : 0);
  const rows = rowsOf(answers);
  const hasField = (field: string): boolean =>
    /^(hosts|pools)\.\d/.test(field) || questions.some((one) => fieldOf(one) === field);
  const counts = (field: string): boolean => hasField(field) || isHostsField(field);

  function add(): void {
    const blank = rows.findIndex(({ address }) => address === '');
    setFocused(blank === -1 ? rows.length : blank);
    if (blank === -1) changeAnswers(withHosts(answers, [...rows, { address: '', role: 'worker' }]));
  }

  async function next(): Promise<void> {
    changeAnswers(withHosts(answers, rows));
    if (await form.passes(counts)) goOn('Hosts', 'Details');
  }

  const strays = form.problems.filter(({ field }) => counts(field) && !hasField(field));
  return (
    <StepFrame
      title="List the hosts"
      intro="Slipway signs in as your own ssh would, and changes nothing until you create the cluster."
      aside={
        <Button icon={RotateCw} onPress={() => setRound(round + 1)}>
          Check again
        </Button>
      }
      onNext={next}
    >
      <FormNotices form={form} strays={answers.hosts && form.refusals > 0 ? strays : []} />
      <div className={styles.hosts}>
        <div className={styles.table} role="table" aria-label="Hosts">
          <div className={styles.heading} role="row">
            {['Address', 'Role', 'Checks', ''].map((column) => (
              <span key={column} role={column ? 'columnheader' : 'cell'}>
                {column}
              </span>
            ))}
          </div>
          {rows.map((host, index) => (
            <HostRow
              key={index}
              form={form}
              host={host}
              index={index}
              round={round}
              takesFocus={index === focused}
              onLeave={() => setFocused(undefined)}
              onApproved={() => setRound((count) => count + 1)}
            />
          ))}
        </div>
        <div className={styles.add}>
          <Button size="small" icon={Plus} isDisabled={rows.length >= MAX_HOSTS} onPress={add}>
            Add a host
          </Button>
          <Help>You can paste a list. One host makes a cluster, and three control planes survive the loss of one.</Help>
        </div>
      </div>
      <Questions questions={questions} form={form} />
      <Pools form={form} />
    </StepFrame>
  );
}
