import type { ReactNode } from 'react';
import type { Answers } from '../../../shared/common/answers.ts';
import { isAsked, type PlatformInfo } from '../../../shared/common/platforms.ts';
import { Choices, TextChoice } from '../../fields/Choices.tsx';
import { ComboBox } from '../../fields/ComboBox.tsx';
import { Select } from '../../fields/Select.tsx';
import { TextField } from '../../fields/TextField.tsx';
import { Fields } from '../../forms/Section.tsx';
import { changeAnswers, followImage, goOn, holdSecrets, nameVersion, useDraft } from '../draft.ts';
import { FormNotices } from '../FormNotices.tsx';
import { Questions } from '../Questions.tsx';
import { isSettingsField, ProductionSettings } from '../settings/ProductionSettings.tsx';
import { StepFrame } from '../StepFrame.tsx';
import { fieldOf, isAboutAccount, isAboutHosts } from '../steps.ts';
import { useForm } from '../use-form.ts';
import { MachineDetails } from './MachineDetails.tsx';

const MACHINE_FIELDS = ['kubernetesVersion', 'controlPlanes', 'workers', 'template'];

export function DetailsStep({ answers, platform }: { answers: Answers; platform: PlatformInfo }): ReactNode {
  const form = useForm(answers);
  const all = useDraft((draft) => draft.questions);
  const questions = all.filter(
    (one) => !isAboutAccount(one) && !isAboutHosts(one) && isAsked(one, all, answers.variables),
  );
  const isNamed = useDraft((draft) => draft.versionNamedFor?.includes(platform.id));
  const imageHelp = isNamed
    ? 'The machines’ image must hold this version.'
    : 'Leave it, and it follows the machines’ image.';
  const sizes = answers.pools?.map((_, index) => `pools.${index}.size`) ?? [];
  const fields = ['name', ...(platform.can.machines ? [...MACHINE_FIELDS, ...sizes] : []), ...questions.map(fieldOf)];
  const hasPoolTable = platform.can.machines && !platform.can.hosts;
  const isShown = (field: string): boolean =>
    fields.includes(field) || isSettingsField(field) || Boolean(hasPoolTable && /^pools\b/.test(field));

  async function next(): Promise<void> {
    if (!(await form.passes())) return;
    if (platform.can.account) await holdSecrets(answers);
    if (platform.can.templates) await followImage();
    goOn('Details', 'Checks');
  }

  return (
    <StepFrame
      title="Describe the cluster"
      intro={`Only ${platform.can.account ? 'the required fields are' : 'the name is'} needed. The rest has defaults.`}
      onNext={next}
    >
      <FormNotices form={form} strays={form.problems.filter(({ field }) => !isShown(field))} />
      <Fields>
        <TextField
          label="Name"
          help="Lowercase letters, digits and hyphens."
          autoFocus
          isRequired
          value={answers.name}
          problem={form.problemOf('name', answers.name)}
          onChange={(name) => changeAnswers({ name })}
        />
        {platform.can.machines ? (
          <ComboBox
            label="Kubernetes version"
            help={platform.can.hosts ? 'Slipway sends it to the hosts.' : imageHelp}
            choices={platform.kubernetesVersions.map((version) => ({ value: version, label: version }))}
            value={answers.kubernetesVersion}
            problem={form.problemOf('kubernetesVersion')}
            onChange={nameVersion}
          />
        ) : (
          <Select
            label="Kubernetes version"
            options={platform.kubernetesVersions.map((version) => ({ id: version, label: version }))}
            summary={answers.kubernetesVersion}
            value={answers.kubernetesVersion}
            onChange={(version) => changeAnswers({ kubernetesVersion: String(version) })}
          />
        )}
      </Fields>
      {platform.can.machines ? (
        <MachineDetails form={form} platform={platform} questions={questions} />
      ) : (
        <>
          <Choices
            label="Nodes"
            value={String(answers.workers)}
            onChange={(workers) => changeAnswers({ workers: Number(workers) })}
          >
            {platform.workerChoices.map(({ workers, label, help }) => (
              <TextChoice key={workers} value={String(workers)} title={label} detail={help} />
            ))}
          </Choices>
          <Questions questions={questions} form={form} />
        </>
      )}
      <ProductionSettings form={form} platform={platform} />
    </StepFrame>
  );
}
