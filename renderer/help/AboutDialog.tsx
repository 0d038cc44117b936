import { LifeBuoy } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import type { Installation } from '../../shared/common/desktop.ts';
import { Refusal } from '../forms/Refusal.tsx';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { askForSupportBundle } from './dialogs.ts';
import styles from './help.module.css';
import { InfoDialog } from './InfoDialog.tsx';

type Component = Installation['components'][number];

function factsOf({ version, runtimes, system, stateFolder, cacheFolder }: Installation): [string, string][] {
  return [
    ['Version', version],
    ['Built on', runtimes.map((runtime) => `${runtime.name} ${runtime.version}`).join(', ')],
    ['System', system],
    ['State', stateFolder],
    ['Cache', cacheFolder],
  ];
}

function asText(installation: Installation): string {
  const components = installation.components.map(
    ({ name, version, isInstalled }) => `${name} ${version}${isInstalled ? '' : ' (not installed)'}`,
  );
  return ['Slipway', ...factsOf(installation).map((fact) => fact.join(': ')), '', ...components].join('\n');
}

export function AboutDialog(): ReactNode {
  const { value: installation, failure } = useQuery('app.installation', undefined);
  const actions = (
    <>
      {installation && <CopyButton source={() => asText(installation)}>Copy versions</CopyButton>}
      <Button icon={LifeBuoy} onPress={() => askForSupportBundle()}>
        Support bundle…
      </Button>
    </>
  );
  return (
    <InfoDialog
      title="About Slipway"
      subtitle="From nothing to a running Kubernetes cluster. Under the Apache License 2.0."
      isWide
      actions={actions}
    >
      <Refusal title="The versions cannot be read" failure={failure} />
      {installation && (
        <>
          <dl className={styles.facts}>
            {factsOf(installation).map(([label, value]) => (
              <Fragment key={label}>
                <dt>{label}</dt>
                <dd>{value}</dd>
              </Fragment>
            ))}
          </dl>
          <Components title="Components" components={installation.components.filter((one) => one.isInstalled)} />
          <Components title="Not installed" components={installation.components.filter((one) => !one.isInstalled)} />
        </>
      )}
    </InfoDialog>
  );
}

function Components({ title, components }: { title: string; components: Component[] }): ReactNode {
  if (components.length === 0) return null;
  return (
    <section aria-label={title}>
      <h3 className={styles.heading}>{title}</h3>
      <dl className={styles.pairs}>
        {components.map(({ name, version }) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              <code>{version}</code>
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
