import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApp } from '../state/app.ts';
import { Choice, Choices } from '../ui/Choices.tsx';
import { PlatformIcon } from '../ui/PlatformIcon.tsx';
import { choosePlatform, goToStep } from './draft.ts';
import styles from './PlatformStep.module.css';
import { StepFrame } from './StepFrame.tsx';

const PLAN = [
  'It starts a small control plane and the Cluster API controllers on this machine.',
  'The controllers build your cluster, while you watch every step, condition and log line.',
  'They stop when the work is done. You keep the cluster and its kubeconfig.',
];

export function PlatformStep({ chosen }: { chosen: string }): ReactNode {
  const platforms = useApp((state) => state.info?.platforms) ?? [];
  const choose = (id: string): void => {
    const platform = platforms.find((candidate) => candidate.id === id);
    if (platform) choosePlatform(platform);
  };

  return (
    <StepFrame
      title="Where will it run?"
      intro="The platform is where Slipway builds the cluster. Nothing starts until you have reviewed the plan."
      onNext={() => goToStep('Details')}
    >
      <Choices label="Platform" hideLabel value={chosen} onChange={choose}>
        {platforms.map(({ id, title, summary, highlights }) => (
          <Choice key={id} value={id}>
            <div className={styles.platform}>
              <PlatformIcon platform={id} />
              <div className={styles.about}>
                <p className={styles.title}>{title}</p>
                <p className={styles.summary}>{summary}</p>
                <ul className={styles.highlights}>
                  {highlights.map((highlight) => (
                    <li key={highlight}>
                      <Check aria-hidden />
                      {highlight}
                    </li>
                  ))}
                </ul>
              </div>
            </div>
          </Choice>
        ))}
      </Choices>
      <div className={styles.plan}>
        <h3>How Slipway builds it</h3>
        <ol>
          {PLAN.map((text) => (
            <li key={text}>{text}</li>
          ))}
        </ol>
      </div>
    </StepFrame>
  );
}
