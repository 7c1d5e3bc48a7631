export {
  type AdoptedStack,
  type AdoptionReport,
  type AdoptOptions,
  adoptAllProjects,
  adoptStack,
  type Trustee,
} from './adopt-stacks.ts';
export { HeatReader } from './heat-reader.ts';
