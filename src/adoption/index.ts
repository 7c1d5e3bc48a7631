export {
  type AdoptedStack,
  type AdoptionReport,
  type AdoptOptions,
  adoptAllProjects,
  adoptStack,
} from './adopt-stacks.ts';
export { HeatReader } from './heat-reader.ts';
