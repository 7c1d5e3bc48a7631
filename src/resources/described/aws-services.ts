import { describeResource, oneOf, p, type ResourceType } from '../kit/index.ts';

const loadBalancer = describeResource({
  type: 'AWS::ElasticLoadBalancing::LoadBalancer',
  doc: 'A server that runs HAProxy in front of some instances.',
  properties: {
    AvailabilityZones: p.list({ required: true }),
    HealthCheck: p.record({
      HealthyThreshold: p.integer({ required: true }),
      Interval: p.integer({ required: true }),
      Target: p.string({ required: true }),
      Timeout: p.integer({ required: true }),
      UnhealthyThreshold: p.integer({ required: true }),
    }),
    Instances: p.list({ onChange: 'update' }),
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
  },
  attributes: {
    CanonicalHostedZoneName: { type: 'string' },
    CanonicalHostedZoneNameID: { type: 'string' },
    DNSName: { type: 'string' },
    'SourceSecurityGroup.GroupName': { type: 'string' },
    'SourceSecurityGroup.OwnerAlias': { type: 'string' },
  },
  check({ HealthCheck }, report) {
    if (HealthCheck && HealthCheck.Interval < HealthCheck.Timeout) {
      report(['HealthCheck', 'Interval'], '"Interval" must be at least "Timeout".');
    }
  },
});

export const types: readonly ResourceType[] = [loadBalancer];
