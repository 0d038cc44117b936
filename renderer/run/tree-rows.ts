import type { ConditionNode } from '../../shared/common/runs.ts';

export interface TreeRow {
  key: string;
  node: ConditionNode;
  /** For each level from below the root down to this row: whether a sibling follows, so that the line goes on. */
  continues: readonly boolean[];
}

/** The tree from top to bottom, so that only the rows on screen need be drawn. */
export function treeRows(root: ConditionNode): TreeRow[] {
  const rows: TreeRow[] = [];
  function visit(node: ConditionNode, parentKey: string, continues: readonly boolean[]): void {
    const key = `${parentKey}/${node.kind}/${node.name}`;
    rows.push({ key, node, continues });
    node.children.forEach((child, index, all) => visit(child, key, [...continues, index < all.length - 1]));
  }
  visit(root, '', []);
  return rows;
}
