import { type Cloud, isAdmin } from '../openstack/index.ts';
import { projectKey, type SessionOptions, stateLocation, withCloud } from '../operations/index.ts';
import { isAdminOnly } from '../resources/index.ts';
import { attempt, type Finding, failuresIn } from './finding.ts';
import { checkQuotas } from './quotas.ts';
import { checkServices, deployableTypes } from './services.ts';
import { checkState } from './state.ts';

/** It is printed as JSON, so its fields are public. */
export interface Checkup {
  /** Null if the login failed. */
  readonly login: Cloud['identity'] | null;
  readonly findings: readonly Finding[];
}

/** Finds out what will work with these settings. It only reads the cloud, and makes no state. */
export async function examine(options: SessionOptions): Promise<Checkup> {
  const state = (project?: string): Promise<Finding[]> =>
    attempt('state', () => checkState(stateLocation(options), project));
  try {
    return await withCloud(options, async (cloud) => {
      const parts = await Promise.all([checkServices(cloud), checkQuotas(cloud), state(projectKey(cloud))]);
      return { login: cloud.identity, findings: [...describeLogin(cloud), ...parts.flat()] };
    });
  } catch (error) {
    return { login: null, findings: [...failuresIn('login', error), ...(await state())] };
  }
}

function describeLogin({ identity }: Cloud): Finding[] {
  const { userName, projectName, region, authUrl, roles } = identity;
  const place = `the project "${projectName}"${region ? `, region ${region},` : ''} at ${authUrl}`;
  const found = (finding: Omit<Finding, 'area'>): Finding[] => [
    { area: 'login', status: 'ok', message: `Logged in as ${userName} to ${place}.` },
    { area: 'login', ...finding },
  ];
  const held = `Roles: ${roles.join(', ') || 'none'}.`;
  if (isAdmin(identity)) return found({ status: 'ok', message: held });
  if (roles.every((role) => role.toLowerCase() === 'reader')) {
    return found({
      status: 'limited',
      message: `${held} A reader can plan and inspect, but the cloud will refuse any change.`,
      hint: 'Ask for the role "member" in this project.',
    });
  }
  return found({
    status: 'limited',
    message: `${held} The usual policies keep some types for the role "admin".`,
    unavailable: deployableTypes().filter(isAdminOnly),
  });
}
