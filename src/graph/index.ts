export { arrange, type Graph, settleAll, walk } from './graph.ts';
export { Multimap } from './multimap.ts';
