import type { Destination } from '../../operations/index.ts';
import { oneLine } from './terminal.ts';

/** Such as `Cloud "production", project "web", region "north".` */
export function renderDestination({ name, authUrl, project, region, serviceRegions }: Destination): string {
  const parts = [
    name === null ? `Cloud ${new URL(authUrl).host}` : `Cloud "${name}"`,
    `project "${project}"`,
    region === null ? 'no region' : `region "${region}"`,
    ...Object.entries(serviceRegions).map(([service, own]) => `${service} in the region "${own}"`),
  ];
  return oneLine(`${parts.join(', ')}.`);
}
