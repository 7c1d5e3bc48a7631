// The entry point of a thread that checks one template.
import { parentPort, workerData } from 'node:worker_threads';
import { perform } from './task.ts';

parentPort?.postMessage(perform(workerData));
