export {
  type Adoption,
  type AdoptOptions,
  adoptAllProjects,
  adoptStack,
  type Outcome,
} from './adopt-stacks.ts';
