export { startConsole } from './server.ts';
