import { describeResource, oneOf, p, type ResourceType } from '../kit/index.ts';
import { keyAndValue } from './common.ts';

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

const accessKey = describeResource({
  type: 'AWS::IAM::AccessKey',
  doc: 'EC2-style credentials for a user of the stack.',
  properties: {
    Serial: p.integer({ unimplemented: true }),
    UserName: p.string({ required: true }),
    Status: p.string({ constraints: [oneOf('Active', 'Inactive')], unimplemented: true }),
  },
  attributes: {
    UserName: { type: 'string' },
    SecretAccessKey: { type: 'string' },
  },
});

const user = describeResource({
  type: 'AWS::IAM::User',
  doc: 'An identity for guests, limited by access policies.',
  properties: {
    Path: p.string(),
    Groups: p.list(),
    LoginProfile: p.record({ Password: p.string({ secret: true }) }),
    Policies: p.list(),
  },
});

const bucket = describeResource({
  type: 'AWS::S3::Bucket',
  doc: "A Swift container, described in S3's terms.",
  properties: {
    AccessControl: p.string({
      constraints: [
        oneOf(
          'Private',
          'PublicRead',
          'PublicReadWrite',
          'AuthenticatedRead',
          'BucketOwnerRead',
          'BucketOwnerFullControl',
        ),
      ],
    }),
    WebsiteConfiguration: p.record({ IndexDocument: p.string(), ErrorDocument: p.string() }),
    Tags: p.listOf(keyAndValue),
  },
  attributes: {
    DomainName: { type: 'string' },
    WebsiteURL: { type: 'string' },
  },
});

const accessPolicy = describeResource({
  type: 'OS::Heat::AccessPolicy',
  doc: 'The resources whose metadata a user of the stack may read.',
  properties: { AllowedResources: p.list({ required: true }) },
});

export const types: readonly ResourceType[] = [loadBalancer, accessKey, user, bucket, accessPolicy];
