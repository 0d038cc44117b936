import { ArchiveRestore, FileUp, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { askToRestore } from '../operations/dialogs.ts';
import { Button } from '../ui/Button.tsx';
import { Hero } from '../ui/Hero.tsx';
import { loadAnswers, openWizard } from '../wizard/draft.ts';
import { Launch } from './Launch.tsx';
import styles from './Welcome.module.css';

const PROMISES = [
  { title: 'Nothing to bootstrap', text: 'No Docker, no virtual machine and no cluster to make first.' },
  { title: 'Real Cluster API', text: 'Upstream’s own controllers run here, only while there is work.' },
  { title: 'Repeatable', text: 'Save your answers, and run them again from the command line.' },
];

export function Welcome(): ReactNode {
  return (
    <Hero
      picture={<Launch />}
      title="Launch your first cluster"
      text="Answer a few questions, and Slipway takes you from nothing to a running Kubernetes cluster, on this computer, on your servers or in a cloud."
      actions={
        <>
          <Button variant="primary" icon={Plus} onPress={openWizard}>
            New cluster
          </Button>
          <Button icon={FileUp} onPress={loadAnswers}>
            Load answers
          </Button>
          <Button icon={ArchiveRestore} onPress={askToRestore}>
            Restore a backup
          </Button>
        </>
      }
    >
      <ul className={styles.promises}>
        {PROMISES.map(({ title, text }) => (
          <li key={title}>
            <h2>{title}</h2>
            <p>{text}</p>
          </li>
        ))}
      </ul>
    </Hero>
  );
}
