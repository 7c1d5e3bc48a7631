// The entry point of a thread that checks templates, one at a time.
import { parentPort, workerData } from 'node:worker_threads';
import { loadPlugin } from '../../resources/index.ts';
import { perform } from './task.ts';

for (const path of workerData as string[]) loadPlugin(path);
parentPort?.on('message', (task) => parentPort?.postMessage(perform(task)));
