import { Boxes, FolderOpen, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Select } from '../../fields/Select.tsx';
import { Button } from '../../ui/Button.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { Page } from '../../ui/Page.tsx';
import { openWizard } from '../../wizard/draft.ts';
import { openAddModel } from '../navigation.ts';
import { useTargets } from '../use-targets.ts';
import { KubeconfigProblems } from './KubeconfigProblems.tsx';
import { ModelList } from './ModelList.tsx';
import styles from './ModelsScreen.module.css';

export function ModelsScreen(): ReactNode {
  const { isLoaded, choices, chosen, problems, choose, openKubeconfig } = useTargets();
  return (
    <Page
      title="Models"
      subtitle="A model is a namespace in which charms run. Its operators carry on when you quit Slipway."
      actions={
        <>
          <Button icon={FolderOpen} onPress={openKubeconfig}>
            Open kubeconfig
          </Button>
          {choices.length > 0 && (
            <Button variant="primary" icon={Plus} onPress={openAddModel}>
              Add model
            </Button>
          )}
        </>
      }
    >
      <KubeconfigProblems problems={problems} />
      {choices.length > 0 && (
        <div className={styles.picker}>
          <Select
            label="Cluster"
            options={choices.map(({ key, name, origin }) => ({ id: key, label: `${name} · ${origin}` }))}
            summary={chosen ? undefined : 'Choose a cluster'}
            value={chosen?.key ?? null}
            onChange={choose}
          />
          {chosen && <code>{chosen.server}</code>}
        </div>
      )}
      {isLoaded && chosen && <ModelList choice={chosen} />}
      {isLoaded && !chosen && choices.length > 0 && (
        <Empty icon={Boxes} title="Choose a cluster" text="Slipway contacts a context only once you have chosen it." />
      )}
      {isLoaded && choices.length === 0 && (
        <Empty
          icon={Boxes}
          title="Models need a running cluster"
          text="Create or start one on this computer, or open the kubeconfig of a cluster that you already have."
        >
          <Button variant="primary" icon={Plus} onPress={openWizard}>
            New cluster
          </Button>
        </Empty>
      )}
    </Page>
  );
}
