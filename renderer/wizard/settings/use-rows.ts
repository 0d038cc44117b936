import { useState } from 'react';

export interface Row<Value> {
  key: number;
  value: Value;
  /** Its place among the rows that say something, which is its place in the answers. A blank row has -1. */
  at: number;
  focusTurn: number;
  change: (to: Partial<Value>) => void;
  remove: () => void;
}

interface Options<Value> {
  initial: Value[];
  blank: Value;
  isBlank: (value: Value) => boolean;
  /** Gets the rows that are not blank, after each change. */
  onChange: (values: Value[]) => void;
}

/** Rows as they are typed. The answers cannot hold them: a map has no blank key, and no key twice. */
export function useRows<Value>({ initial, blank, isBlank, onChange }: Options<Value>): {
  rows: Row<Value>[];
  add: () => void;
} {
  const [list, setList] = useState(initial.map((value, key) => ({ key, value, focusTurn: 0 })));
  const filledIn = (rows: typeof list): typeof list => rows.filter(({ value }) => !isBlank(value));

  function set(next: typeof list): void {
    setList(next);
    onChange(filledIn(next).map(({ value }) => value));
  }

  function add(): void {
    const spare = list.find(({ value }) => isBlank(value));
    const key = (list.at(-1)?.key ?? 0) + 1;
    if (spare) setList(list.map((row) => (row === spare ? { ...row, focusTurn: row.focusTurn + 1 } : row)));
    else setList([...list, { key, value: blank, focusTurn: 1 }]);
  }

  const filled = filledIn(list);
  const rows = list.map((row, index) => ({
    ...row,
    at: filled.indexOf(row),
    change: (to: Partial<Value>) => set(list.with(index, { ...row, value: { ...row.value, ...to } })),
    remove: () => set(list.toSpliced(index, 1)),
  }));
  return { rows, add };
}
