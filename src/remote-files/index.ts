export { PinnedFiles, type PinnedFilesOptions } from './pinned-files.ts';
