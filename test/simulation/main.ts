import { runSchedule } from './run-schedule.ts';
import { seedRange } from './seeds.ts';

const totals = new Map<string, number>();
const failed: number[] = [];
const seeds = (process.argv[2] ?? '0-9999').split(',').flatMap(seedRange);
for (const seed of seeds) {
  try {
    for (const [what, count] of await runSchedule(seed)) totals.set(what, (totals.get(what) ?? 0) + count);
  } catch (error) {
    failed.push(seed);
    console.error(`Schedule ${seed} failed: ${(error as Error).message}\n`);
  }
}
console.log(Object.fromEntries([...totals].sort()));
console.log(`${seeds.length} schedules, ${failed.length} failed ${failed.join(' ')}`);
process.exit(failed.length > 0 ? 1 : 0);
