import { oneOf, type Props, p } from '../kit/index.ts';

export const properties = {
  AvailabilityZones: p.list({ required: true, doc: 'As in Heat, Nova chooses the zone all the same.' }),
  HealthCheck: p.record({
    HealthyThreshold: p.integer({ required: true }),
    Interval: p.integer({ required: true }),
    Target: p.string({ required: true, doc: 'Such as HTTP:80/health or TCP:22.' }),
    Timeout: p.integer({ required: true }),
    UnhealthyThreshold: p.integer({ required: true }),
  }),
  Instances: p.list({
    onChange: 'update',
    doc: 'The ids of the servers behind it. A change rebuilds its own server.',
  }),
  Listeners: p.listOf(
    p.record({
      InstancePort: p.integer({ required: true }),
      LoadBalancerPort: p.integer({ required: true }),
      Protocol: p.string({ required: true, constraints: [oneOf('TCP', 'HTTP')] }),
      SSLCertificateId: p.string({ unimplemented: true }),
      PolicyNames: p.list({ unimplemented: true }),
    }),
    { required: true },
  ),
  AppCookieStickinessPolicy: p.string({ unimplemented: true }),
  LBCookieStickinessPolicy: p.string({ unimplemented: true }),
  SecurityGroups: p.list({ onChange: 'update' }),
  Subnets: p.list({ unimplemented: true }),
};

export type BalancerProps = Props<typeof properties>;
