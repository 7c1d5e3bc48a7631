import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/**/*.lab.test.ts'],
          isolate: false,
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
          testTimeout: 900_000,
          hookTimeout: 300_000,
        },
      },
    ],
  },
});
