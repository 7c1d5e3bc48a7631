import { hostname } from 'node:os';

export const HERE = { host: hostname(), pid: process.pid, user: 'demo' };
export const ELSEWHERE = { host: `not-${hostname()}`, pid: 1, user: 'ci' };

export const stack = (name = 'web') => ({
  id: `id-of-${name}`,
  name,
  revision: 1,
  action: 'CREATE',
  status: 'COMPLETE',
  reason: '',
  tags: [],
  createdAt: 0,
  updatedAt: 0,
});
export const record = (key, fields = {}) => ({
  kind: 'object',
  phase: { is: 'new' },
  secrecy: false,
  key,
  address: key,
  type: 'OS::Heat::Value',
  properties: new Map(),
  attempts: [],
  ...fields,
});
export const batch = (parts) => ({ revisions: new Map(), resources: new Map(), events: [], ...parts });
export const saving = (...records) => batch({ resources: new Map(records.map((one) => [one.key, one])) });
