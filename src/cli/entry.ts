// The entry point of the bundle. The service starts its threads from the same file.
import { isMainThread } from 'node:worker_threads';

if (isMainThread) import('./main.ts');
else import('../server/checking/thread.ts');
