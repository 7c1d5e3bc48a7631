export { sampleOf } from './nesting.ts';
export { type Outline, outlineOf, typesIn } from './outline.ts';
export { addToPlan } from './review.ts';
export { RuleCheck } from './rules.ts';
export { isSilenced } from './silence.ts';
export {
  checkInputs,
  secretsIn,
  type ValidateOptions,
  validateEnvironment,
  validateTemplate,
  validateTemplates,
} from './validate.ts';
