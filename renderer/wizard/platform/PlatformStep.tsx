import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ProviderStatus } from '../../../shared/common/ipc/clouds.ts';
import { Choice, Choices } from '../../fields/Choices.tsx';
import { useApp } from '../../state/app.ts';
import { useQuery } from '../../state/use-query.ts';
import { Button } from '../../ui/Button.tsx';
import { formatMinutes } from '../../ui/format.ts';
import { PlatformIcon } from '../../ui/PlatformIcon.tsx';
import { choosePlatform, goToStep } from '../draft.ts';
import { StepFrame } from '../StepFrame.tsx';
import { stepsOf } from '../steps.ts';
import { AboutPlatform } from './AboutPlatform.tsx';
import { AddProviderDialog } from './AddProviderDialog.tsx';
import styles from './PlatformStep.module.css';

export function PlatformStep({ chosen }: { chosen: string }): ReactNode {
  const platforms = useApp((state) => state.info?.platforms) ?? [];
  const platform = platforms.find(({ id }) => id === chosen);
  const { value: statuses = {}, refetch } = useQuery('providers.status', undefined);
  const [isAdding, setIsAdding] = useState(false);

  function choose(id: string): void {
    const wanted = useApp.getState().info?.platforms.find((candidate) => candidate.id === id);
    if (wanted) choosePlatform(wanted);
  }

  function added(id: string): void {
    setIsAdding(false);
    refetch();
    choose(id);
  }

  return (
    <>
      <StepFrame
        title="Where will it run?"
        intro="Nothing starts until you have reviewed the plan."
        aside={
          <Button icon={Plus} onPress={() => setIsAdding(true)}>
            Add a provider
          </Button>
        }
        next={{ isDisabled: !platform }}
        onNext={() => goToStep(stepsOf(platform)[1] ?? 'Details')}
      >
        <div className={styles.platforms}>
          <Choices label="Platform" hideLabel value={chosen} onChange={choose}>
            {platforms.map(({ id, title, can }) => (
              <Choice key={id} value={id}>
                <div className={styles.platform}>
                  <PlatformIcon platform={id} />
                  <div>
                    <p className={styles.title}>{title}</p>
                    <p className={styles.status}>{can.account ? describeStatus(statuses[id]) : 'Needs no account'}</p>
                  </div>
                </div>
              </Choice>
            ))}
          </Choices>
        </div>
        {platform && <AboutPlatform platform={platform} status={statuses[platform.id]} onChanged={refetch} />}
      </StepFrame>
      {isAdding && (
        <AddProviderDialog
          exposure={Object.values(statuses)[0]?.exposure}
          onAdded={added}
          onClose={() => setIsAdding(false)}
        />
      )}
    </>
  );
}

function describeStatus(status: ProviderStatus | undefined): string {
  if (!status) return '\u00a0';
  if (status.isSupplied === false) return 'Needs its controller';
  if (status.buildSeconds > 0) return `Builds in about ${formatMinutes(status.buildSeconds)}`;
  return status.isAdded ? 'Added by you' : 'Provider ready';
}
