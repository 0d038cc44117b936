import { Layers } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { CONTROL_PLANES, readCount, WORKERS } from '../../../shared/common/counts.ts';
import { hostsIn, placedHosts, poolsOf } from '../../../shared/common/hosts.ts';
import type { PlatformInfo, Question, Section as SectionId } from '../../../shared/common/platforms.ts';
import { CountField } from '../../fields/CountField.tsx';
import { PathField } from '../../fields/PathField.tsx';
import { Fields, Section } from '../../forms/Section.tsx';
import { Button } from '../../ui/Button.tsx';
import { fileName, formatCount } from '../../ui/format.ts';
import { changeAnswers, chooseTemplate, typeCount, useDraft } from '../draft.ts';
import { withNewPool, withPool } from '../hosts/host-list.ts';
import { PoolTable } from '../pools/PoolTable.tsx';
import { Questions } from '../Questions.tsx';
import { SecretsSection } from '../SecretsSection.tsx';
import { stepsOf } from '../steps.ts';
import type { Form } from '../use-form.ts';

interface Props {
  form: Form;
  platform: PlatformInfo;
  questions: Question[];
}

export function MachineDetails({ form, platform, questions }: Props): ReactNode {
  const { answers, problemOf } = form;
  const [unusable, setUnusable] = useState<string>();

  async function choose(path: string): Promise<void> {
    const failure = await chooseTemplate(answers, path || undefined);
    setUnusable(failure && `${fileName(path)} was not taken. ${failure.message}`);
  }

  const section = (id: SectionId, title: string): ReactNode => {
    const own = questions.filter((question) => (question.section ?? 'template') === id);
    const counts = id === 'machines' && <Counts form={form} platform={platform} />;
    return (
      (own.length > 0 || counts) && (
        <Section title={title}>
          {counts}
          <Questions key={answers.template} questions={own} form={form} />
        </Section>
      )
    );
  };

  return (
    <>
      {platform.can.templates && (
        <PathField
          label="Template"
          placeholder={`Slipway’s own for ${platform.title}`}
          help="Any clusterctl template can take its place. Its variables then become this form."
          value={answers.template ?? ''}
          problem={unusable ?? problemOf('template', answers.template ?? '')}
          onChange={choose}
        />
      )}
      {section('place', 'Location')}
      {section('machines', 'Machines')}
      {section('network', 'Network')}
      {section('template', 'The template’s variables')}
      {!stepsOf(platform).includes('Account') && questions.some(({ secret }) => secret) && <SecretsSection />}
    </>
  );
}

function Counts({ form, platform }: Omit<Props, 'questions'>): ReactNode {
  const { answers, problemOf } = form;
  const [hasSplit, setHasSplit] = useState(false);
  const counts = useDraft((draft) => draft.counts);
  const [sizes, setSizes] = useState<Record<string, string>>({});
  const { controlPlanes, workers, template, hosts, pools } = answers;

  function effect(count: number, pool: string | undefined): string {
    // A template may fix its own counts, or use one for several pools.
    if (!hosts) return `${template ? 'Asks the template for' : 'Creates'} ${formatCount(count, 'machine')}`;
    const spares = hostsIn(placedHosts(answers), pool).length - count;
    return `Uses ${formatCount(count, 'host')}${spares > 0 ? ` and keeps ${formatCount(spares, 'spare')}` : ''}`;
  }
  function typeSize(index: number, text: string): void {
    const size = readCount(text, WORKERS);
    setSizes({ ...sizes, [index]: text });
    if (size !== undefined) changeAnswers(withPool(answers, index, { size }));
  }

  function split(): void {
    setHasSplit(true);
    changeAnswers({ pools: withNewPool(answers).pools, workers });
  }

  const purpose = hosts ? '' : ' to run your pods';
  // The pools of hosts have a page of their own, and a template has its own groups of workers.
  const hasTable = pools !== undefined && !platform.can.hosts;
  const maySplit = !pools && !template && !platform.can.hosts && Boolean(platform.honours?.keys?.length);
  return (
    <>
      <Fields>
        <CountField
          label="Control planes"
          help={`${effect(controlPlanes, undefined)}. Three survive the loss of one.`}
          range={CONTROL_PLANES}
          value={counts?.controlPlanes ?? String(controlPlanes)}
          problem={problemOf('controlPlanes')}
          onChange={(text) => typeCount('controlPlanes', text, CONTROL_PLANES)}
        />
        {(hasTable ? [] : poolsOf(answers)).map(({ name, size }, index) => (
          <CountField
            key={index}
            label={pools ? `Workers in ${name}` : 'Workers'}
            help={`${effect(size, name)}${purpose}. You can change the number later.`}
            range={WORKERS}
            value={pools ? (sizes[index] ?? String(size)) : (counts?.workers ?? String(workers))}
            problem={problemOf(`pools.${index}.size`) ?? problemOf('workers')}
            onChange={(text) => (pools ? typeSize(index, text) : typeCount('workers', text, WORKERS))}
          />
        ))}
      </Fields>
      {hasTable && <PoolTable form={form} keys={platform.honours?.pool} isNew={hasSplit} />}
      {maySplit && (
        <div>
          <Button size="small" icon={Layers} onPress={split}>
            Split the workers into pools
          </Button>
        </div>
      )}
    </>
  );
}
