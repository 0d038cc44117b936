import { FolderOpen, Globe, Laptop } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Failure } from '../../../shared/common/errors.ts';
import { ChoiceCards } from '../../fields/ChoiceCards.tsx';
import { Refusal } from '../../forms/Refusal.tsx';
import { StepForm, type Exits } from '../../forms/wizard/StepForm.tsx';
import { call } from '../../state/bridge.ts';
import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { openWizard } from '../../wizard/draft.ts';
import { KubeconfigProblems } from '../list/KubeconfigProblems.tsx';
import type { TargetChoice } from '../targets.ts';
import { useTargets } from '../use-targets.ts';
import styles from './ClusterStep.module.css';

const PLAN = [
  'Slipway makes a namespace and starts a small operator in it. No Juju controller is needed.',
  'Each charm that you deploy gets its own operator, which runs its hooks and looks after its pods.',
  'All of it lives in the cluster, so it carries on when you quit Slipway.',
];

interface Props extends Exits {
  onNext: (cluster: TargetChoice & { takesImages: boolean }) => void;
}

export function ClusterStep({ onNext, ...exits }: Props): ReactNode {
  const { isLoaded, choices, chosen, problems, choose, openKubeconfig } = useTargets();
  const [refused, setRefused] = useState<{ key: string; failure: Failure }>();

  async function locate(): Promise<void> {
    if (!chosen) return;
    const result = await call('target.locate', chosen.target);
    if (result.ok) onNext({ ...chosen, ...result.value });
    else setRefused({ key: chosen.key, failure: result.failure });
  }

  return (
    <StepForm
      {...exits}
      title="Which cluster?"
      intro="One of Slipway’s, or any that kubectl can reach. Nothing is changed until you have reviewed it."
      aside={
        <Button icon={FolderOpen} onPress={openKubeconfig}>
          Open kubeconfig
        </Button>
      }
      next={{ isDisabled: !chosen }}
      onNext={locate}
    >
      <Refusal
        title="That cluster cannot be used"
        failure={refused?.key === chosen?.key ? refused?.failure : undefined}
      />
      <KubeconfigProblems problems={problems} />
      {choices.length > 0 && (
        <ChoiceCards
          label="Cluster"
          hideLabel
          cards={choices.map(({ key, name, origin, server, platform }) => ({
            value: key,
            icon: platform === 'local' ? Laptop : Globe,
            title: name,
            note: origin,
            detail: <code>{server}</code>,
          }))}
          value={chosen?.key ?? ''}
          onChange={choose}
        />
      )}
      {isLoaded && choices.length === 0 && (
        <Notice tone="info" title="No cluster is running" actions={<Button onPress={openWizard}>New cluster</Button>}>
          <p>Create or start one on this computer, or open a kubeconfig.</p>
        </Notice>
      )}
      <div className={styles.plan}>
        <h3>How a model works</h3>
        <ol className={styles.points}>
          {PLAN.map((text) => (
            <li key={text}>{text}</li>
          ))}
        </ol>
      </div>
    </StepForm>
  );
}
