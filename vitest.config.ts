import { defineConfig } from 'vitest/config';

// Transforming the source takes longer than most test files do, so its result is kept between runs.
const experimental = { fsModuleCache: true };

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/**/*.lab.test.ts'],
          isolate: false,
          // Many tests wait for a process or a database, so no core is kept free.
          maxWorkers: '100%',
          experimental,
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        test: {
          name: 'lab',
          // A `.cloud` suite runs on the sandbox with the unit tests, and on the lab here.
          include: ['test/**/*.lab.test.ts', 'test/**/*.cloud.test.ts'],
          env: { HEARTH_TEST_CLOUD: 'lab' },
          fileParallelism: false,
          experimental,
          testTimeout: 900_000,
          hookTimeout: 300_000,
        },
      },
    ],
  },
});
