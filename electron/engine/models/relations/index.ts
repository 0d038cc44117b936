// What the window and the command line can do with relations.
export { readRelationData, readRelations } from './data.ts';
export { relateApplications, type RelateResult, unrelateApplications } from './relate.ts';
