import { useState, type ReactNode } from 'react';
import { CONTROL_PLANES, WORKERS } from '../../../shared/common/counts.ts';
import type { PlatformInfo, Question, Section as SectionId } from '../../../shared/common/platforms.ts';
import { CountField } from '../../fields/CountField.tsx';
import { PathField } from '../../fields/PathField.tsx';
import { Fields, Section } from '../../forms/Section.tsx';
import { fileName, formatCount } from '../../ui/format.ts';
import { chooseTemplate, typeCount, useDraft } from '../draft.ts';
import { Questions } from '../Questions.tsx';
import { SecretsSection } from '../SecretsSection.tsx';
import { stepsOf } from '../steps.ts';
import type { Form } from '../use-form.ts';

interface Props {
  form: Form;
  platform: PlatformInfo;
  questions: Question[];
}

export function CloudDetails({ form, platform, questions }: Props): ReactNode {
  const { answers, problemOf } = form;
  const [unusable, setUnusable] = useState<string>();

  async function choose(path: string): Promise<void> {
    const failure = await chooseTemplate(answers, path || undefined);
    setUnusable(failure && `${fileName(path)} was not taken. ${failure.message}`);
  }

  const section = (id: SectionId, title: string): ReactNode => {
    const own = questions.filter((question) => (question.section ?? 'template') === id);
    const counts = id === 'machines' && <Counts form={form} />;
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
      <PathField
        label="Template"
        placeholder={`Slipway’s own for ${platform.title}`}
        help="Any clusterctl template can take its place. Its variables then become this form."
        value={answers.template ?? ''}
        problem={unusable ?? problemOf('template', answers.template ?? '')}
        onChange={choose}
      />
      {section('place', 'Location')}
      {section('machines', 'Machines')}
      {section('network', 'Network')}
      {section('template', 'The template’s variables')}
      {!stepsOf(platform).includes('Account') && questions.some(({ secret }) => secret) && <SecretsSection />}
    </>
  );
}

function Counts({ form: { answers, problemOf } }: { form: Form }): ReactNode {
  const counts = useDraft((draft) => draft.counts);
  const { controlPlanes, workers, template } = answers;
  // A template may fix its own counts, or use one for several pools.
  const effect = (count: number): string =>
    `${template ? 'Asks the template for' : 'Creates'} ${formatCount(count, 'machine')}`;
  return (
    <Fields>
      <CountField
        label="Control planes"
        help={`${effect(controlPlanes)}. Three survive the loss of one.`}
        range={CONTROL_PLANES}
        value={counts?.controlPlanes ?? String(controlPlanes)}
        problem={problemOf('controlPlanes')}
        onChange={(text) => typeCount('controlPlanes', text, CONTROL_PLANES)}
      />
      <CountField
        label="Workers"
        help={`${effect(workers)} to run your pods. You can change the number later.`}
        range={WORKERS}
        value={counts?.workers ?? String(workers)}
        problem={problemOf('workers')}
        onChange={(text) => typeCount('workers', text, WORKERS)}
      />
    </Fields>
  );
}
