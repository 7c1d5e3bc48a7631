export { type Checkup, examine } from './examine.ts';
export type { Finding } from './finding.ts';
