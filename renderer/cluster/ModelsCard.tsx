import { Layers, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { chooseTarget, openAddModel, showModels } from '../models/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { Card } from '../ui/Card.tsx';
import styles from './Overview.module.css';

/** Leads from a cluster to what runs on it. */
export function ModelsCard({ name }: { name: string }): ReactNode {
  const onThisCluster = (open: () => void) => (): void => {
    chooseTarget({ cluster: name });
    open();
  };
  const buttons = (
    <>
      <Button size="small" icon={Layers} onPress={onThisCluster(showModels)}>
        Show models
      </Button>
      <Button size="small" icon={Plus} onPress={onThisCluster(openAddModel)}>
        Add model
      </Button>
    </>
  );
  return (
    <Card title="Applications" aside={buttons}>
      <div className={styles.text}>
        <p>Applications are deployed as charms, into a model: a namespace with an operator of its own.</p>
      </div>
    </Card>
  );
}
