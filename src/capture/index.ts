export * from './capture.ts';
export { projectText } from './project-file.ts';
export { readTofuState } from './tofu-state.ts';
