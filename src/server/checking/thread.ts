// The entry point of a thread that checks templates, one at a time.
import { parentPort } from 'node:worker_threads';
import { perform } from './task.ts';

parentPort?.on('message', (task) => parentPort?.postMessage(perform(task)));
