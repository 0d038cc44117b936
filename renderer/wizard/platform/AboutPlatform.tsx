import { Check, FileUp, Trash } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ProviderStatus } from '../../../shared/common/ipc/clouds.ts';
import type { PlatformInfo } from '../../../shared/common/platforms.ts';
import { FormDialog } from '../../forms/FormDialog.tsx';
import { useSubmit } from '../../forms/use-submit.ts';
import { refreshInfo } from '../../state/app.ts';
import { attempt, call } from '../../state/bridge.ts';
import { Button } from '../../ui/Button.tsx';
import { formatMinutes } from '../../ui/format.ts';
import { Notice } from '../../ui/Notice.tsx';
import { ExposureConsent } from './ExposureConsent.tsx';
import styles from './PlatformStep.module.css';

interface Props {
  platform: PlatformInfo;
  status: ProviderStatus | undefined;
  onChanged: () => void;
}

/** What the chosen platform gives, and what it still needs. */
export function AboutPlatform({ platform, status, onChanged }: Props): ReactNode {
  const { id, title, summary, highlights } = platform;
  const [allowExposedWebhook, setAllowExposedWebhook] = useState(false);
  const exposure = status?.isSupplied === undefined ? undefined : status.exposure;
  const supply = (
    <Button
      size="small"
      icon={FileUp}
      isDisabled={exposure !== undefined && !allowExposedWebhook}
      onPress={() => attempt('provider.supply', { platform: id, allowExposedWebhook }, onChanged)}
    >
      {status?.isSupplied ? 'Replace the controller' : 'Choose the controller'}
    </Button>
  );
  const [isRemoving, setIsRemoving] = useState(false);

  return (
    <section className={styles.about} aria-label={`About ${title}`}>
      <header>
        <div>
          <h3>{title}</h3>
          <p className={styles.summary}>{summary}</p>
        </div>
        {status?.isSupplied && supply}
        {status?.isAdded && (
          <Button size="small" icon={Trash} onPress={() => setIsRemoving(true)}>
            Remove provider
          </Button>
        )}
      </header>
      <ul className={styles.highlights}>
        {highlights.map((highlight) => (
          <li key={highlight}>
            <Check aria-hidden />
            {highlight}
          </li>
        ))}
      </ul>
      {status?.isSupplied === false ? (
        <Notice tone="warn" title="Slipway cannot build this provider’s controller" actions={supply}>
          <p>Build its manager program yourself and choose it here. It runs as you, with your credentials.</p>
        </Notice>
      ) : (
        status !== undefined &&
        status.buildSeconds > 0 && (
          <Notice tone="info" title="The provider is not built yet">
            <p>
              Creating the first cluster builds it, once, in about {formatMinutes(status.buildSeconds)}. To do that
              ahead of time, run <code>slipway components install {id}</code>.
            </p>
          </Notice>
        )
      )}
      <ExposureConsent exposure={exposure} isSelected={allowExposedWebhook} onChange={setAllowExposedWebhook} />
      {isRemoving && <RemoveProviderDialog name={id} onClose={() => setIsRemoving(false)} />}
    </section>
  );
}

function RemoveProviderDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const { submit, isPending, refusal } = useSubmit();
  const remove = (): Promise<void> =>
    submit(call('provider.remove', { name }), () => {
      onClose();
      void refreshInfo();
    });
  return (
    <FormDialog
      title={`Remove ${name}?`}
      intro="Slipway deletes its copies of the provider’s program, components file and template. To add it again, you need the originals."
      refusal={refusal}
      closeLabel="Keep provider"
      submit={{ children: 'Remove provider', variant: 'danger', isPending }}
      onSubmit={remove}
      onClose={onClose}
    />
  );
}
