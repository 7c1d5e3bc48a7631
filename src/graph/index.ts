export { arrange, type Graph, settleAll, walk } from './graph.ts';
export { groupBy } from './group.ts';
export { Multimap } from './multimap.ts';
