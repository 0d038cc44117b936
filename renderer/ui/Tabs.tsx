import type { ReactNode } from 'react';
import { Tabs as AriaTabs, Tab, TabList, TabPanel } from 'react-aria-components/Tabs';
import styles from './Tabs.module.css';

export interface TabItem<Id> {
  id: Id;
  label: string;
  /** Its content takes the height that is left, and scrolls by itself. */
  fills?: boolean;
  content: ReactNode;
}

interface Props<Id> {
  label: string;
  tabs: TabItem<Id>[];
  selected: Id;
  isDisabled?: boolean;
  onSelect: (id: Id) => void;
}

export function Tabs<Id extends string>({ label, tabs, selected, isDisabled, onSelect }: Props<Id>): ReactNode {
  return (
    <AriaTabs
      className={styles.tabs}
      selectedKey={selected}
      isDisabled={isDisabled}
      onSelectionChange={(key) => onSelect(key as Id)}
    >
      <TabList className={styles.tabList} aria-label={label}>
        {tabs.map((tab) => (
          <Tab key={tab.id} id={tab.id} className={styles.tab}>
            {tab.label}
          </Tab>
        ))}
      </TabList>
      {tabs.map(({ id, fills, content }) => (
        <TabPanel key={id} id={id} className={fills ? styles.filling : styles.panel}>
          {content}
        </TabPanel>
      ))}
    </AriaTabs>
  );
}
