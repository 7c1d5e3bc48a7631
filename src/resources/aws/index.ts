import type { ResourceType } from '../kit/index.ts';
import { bucket } from './bucket.ts';
import { elasticIp, elasticIpAssociation } from './elastic-ip.ts';
import { instance } from './instance.ts';
import { loadBalancer } from './load-balancer.ts';
import { networkInterface } from './network-interface.ts';
import { gatewayAttachment, internetGateway, routeTable, subnetAssociation } from './route-table.ts';
import { securityGroup } from './security-group.ts';
import { volume, volumeAttachment } from './volume.ts';
import { subnet, vpc } from './vpc.ts';

export { blockDeviceMappings, checkBlockDevices } from './block-devices.ts';

export const types: readonly ResourceType[] = [
  instance,
  vpc,
  subnet,
  routeTable,
  subnetAssociation,
  internetGateway,
  gatewayAttachment,
  networkInterface,
  securityGroup,
  elasticIp,
  elasticIpAssociation,
  volume,
  volumeAttachment,
  bucket,
  loadBalancer,
];
