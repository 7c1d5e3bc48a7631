export { FORMATS } from './formats.ts';
export type { Diagram } from './model.ts';
export { classDiagram, deployedDiagram, planDiagram, templateDiagram } from './subjects.ts';
