import { expect } from 'vitest';
import { unlessMissing } from '../../../src/openstack/index.ts';
import { type Probe, type Stack, unique } from '../table.ts';

async function read({ cloud, id }: Probe) {
  const headers = (await unlessMissing(cloud.swift.send('HEAD', [id])))?.headers;
  return headers && { 'x-container-read': null, 'x-container-meta-colour': null, ...headers };
}

export const stacks: Stack[] = [
  {
    title: 'Swift',
    rows: {
      container: {
        type: 'OS::Swift::Container',
        base: { name: unique('née box') },
        read,
        steps: [
          {
            set: { 'X-Container-Read': '.r:*', 'X-Container-Meta': { Colour: 'red' } },
            shows: { 'x-container-read': '.r:*', 'x-container-meta-colour': 'red' },
            attributes: { ObjectCount: '0', WebsiteURL: expect.stringContaining('née box') },
          },
          {
            set: { 'X-Container-Meta': { Size: 3 }, 'X-Account-Meta': { Tested: 'yes' } },
            shows: {
              'x-container-read': null,
              'x-container-meta-colour': null,
              'x-container-meta-size': '3',
            },
          },
        ],
      },
      bucket: {
        type: 'AWS::S3::Bucket',
        read,
        steps: [
          {
            set: { AccessControl: 'PublicRead', WebsiteConfiguration: { IndexDocument: 'index.html' } },
            shows: { 'x-container-read': '.r:*', 'x-container-meta-web-index': 'index.html' },
            attributes: { DomainName: '127.0.0.1' },
          },
          {
            set: { Tags: [{ Key: 'Team', Value: 'web' }] },
            shows: { 'x-container-read': 'demo:demo', 'x-container-meta-s3-tag-team': 'web' },
          },
        ],
      },
    },
  },
];
