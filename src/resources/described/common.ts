import { oneOf, p, range } from '../kit/index.ts';

/** Properties that many services spell alike. */

export const nameAndDescription = {
  name: p.string({ onChange: 'update' }),
  description: p.string({ default: '', onChange: 'update' }),
};

export const adminStateUp = p.boolean({ default: true, onChange: 'update' });

export const quotaLimit = p.integer({ onChange: 'update', constraints: [range(-1)] });

export const keyAndValue = p.record({
  Key: p.string({ required: true }),
  Value: p.string({ required: true }),
});

export const healthMonitorFields = {
  admin_state_up: adminStateUp,
  delay: p.integer({ required: true, onChange: 'update', constraints: [range(0)] }),
  expected_codes: p.string({ onChange: 'update' }),
  http_method: p.string({
    onChange: 'update',
    constraints: [oneOf('GET', 'HEAD', 'POST', 'PUT', 'DELETE', 'TRACE', 'OPTIONS', 'CONNECT', 'PATCH')],
  }),
  max_retries: p.integer({ required: true, onChange: 'update', constraints: [range(1, 10)] }),
  timeout: p.integer({ required: true, onChange: 'update', constraints: [range(0)] }),
  url_path: p.string({ onChange: 'update' }),
};

export const l7RuleFields = {
  admin_state_up: adminStateUp,
  type: p.string({
    required: true,
    onChange: 'update',
    constraints: [oneOf('HOST_NAME', 'PATH', 'FILE_TYPE', 'HEADER', 'COOKIE')],
  }),
  compare_type: p.string({
    required: true,
    onChange: 'update',
    constraints: [oneOf('REGEX', 'STARTS_WITH', 'ENDS_WITH', 'CONTAINS', 'EQUAL_TO')],
  }),
  invert: p.boolean({ default: false, onChange: 'update' }),
  key: p.string({ onChange: 'update' }),
  value: p.string({ required: true, onChange: 'update' }),
};

export const sessionPersistence = p.record(
  {
    type: p.string({ required: true, constraints: [oneOf('SOURCE_IP', 'HTTP_COOKIE', 'APP_COOKIE')] }),
    cookie_name: p.string(),
  },
  { onChange: 'update' },
);
