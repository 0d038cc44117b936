import { PlugZap } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Answers } from '../../../shared/common/answers.ts';
import type { Result } from '../../../shared/common/ipc/contract.ts';
import { isAsked, type ConnectionResult, type PlatformInfo } from '../../../shared/common/platforms.ts';
import { call } from '../../state/bridge.ts';
import { useQuery } from '../../state/use-query.ts';
import { Button } from '../../ui/Button.tsx';
import { changeVariables, goOn, holdSecrets, useDraft } from '../draft.ts';
import { FormNotices } from '../FormNotices.tsx';
import { Questions } from '../Questions.tsx';
import { SecretsSection } from '../SecretsSection.tsx';
import { StepFrame } from '../StepFrame.tsx';
import { fieldOf, isAboutAccount } from '../steps.ts';
import { useForm } from '../use-form.ts';
import { Connection } from './Connection.tsx';
import { FoundAccounts } from './FoundAccounts.tsx';

export function AccountStep({ answers, platform }: { answers: Answers; platform: PlatformInfo }): ReactNode {
  const form = useForm(answers);
  const all = useDraft((draft) => draft.questions);
  const questions = all.filter((one) => isAboutAccount(one) && isAsked(one, all, answers.variables));
  const [tested, setTested] = useState<{ about: Answers; result?: Result<ConnectionResult> }>();
  const current = tested?.about === answers ? tested : undefined;
  const statuses = useQuery('providers.status', undefined).value;
  // Slipway knows no call to make to a provider that the user added.
  const canTest = !statuses?.[platform.id]?.isAdded;
  const isTesting = current !== undefined && !current.result;
  const isConnected = (result: Result<ConnectionResult> | undefined): boolean =>
    result?.ok === true && result.value.status === 'connected';

  async function connect(about: Answers): Promise<boolean> {
    setTested({ about });
    const result = await call('account.test', about);
    if (useDraft.getState().answers !== about) return false;
    setTested({ about, result });
    return isConnected(result);
  }

  async function test(): Promise<boolean> {
    // An answer that needs approval, such as a thumbprint, may be missing: this test is what fetches it.
    const needed = questions.filter(({ kind, variable }) => kind !== 'approval' || variable in answers.variables);
    return (await form.passes((field) => needed.map(fieldOf).includes(field))) && connect(answers);
  }

  function approve(variable: string, value: string): void {
    changeVariables({ [variable]: value });
    void connect(useDraft.getState().answers ?? answers);
  }

  async function leave(): Promise<void> {
    await holdSecrets(answers);
    goOn('Account', 'Details');
  }

  async function next(): Promise<void> {
    if (isConnected(current?.result) || (await test())) await leave();
  }

  async function skip(): Promise<void> {
    if (await form.passes((field) => questions.map(fieldOf).includes(field))) await leave();
  }

  return (
    <StepFrame
      title={`Connect to ${platform.title}`}
      intro="Slipway uses this account to list your choices, and then to build the cluster."
      aside={
        canTest && (
          <Button icon={PlugZap} isPending={isTesting} onPress={test}>
            Test connection
          </Button>
        )
      }
      secondary={
        current?.result?.ok === false && (
          <Button variant="quiet" onPress={skip}>
            Go on without connecting
          </Button>
        )
      }
      next={{ isPending: isTesting }}
      onNext={canTest ? next : skip}
    >
      <FormNotices form={form} />
      {current && <Connection result={current.result} onApprove={approve} />}
      <FoundAccounts answers={answers} questions={all} />
      <Questions questions={questions} form={form} />
      {questions.some(({ secret }) => secret) && <SecretsSection />}
    </StepFrame>
  );
}
