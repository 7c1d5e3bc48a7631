import type { ResourceType } from '../kit/index.ts';
import { retired } from './retired.ts';

/** The retired types of services whose other types can be deployed. */
export const types: readonly ResourceType[] = [
  retired('OS::Aodh::CombinationAlarm', 'Retired, and does nothing. Use OS::Aodh::CompositeAlarm instead.'),
  retired('OS::Designate::Domain', 'Retired, and does nothing. Use OS::Designate::Zone instead.'),
  retired('OS::Designate::Record', 'Retired, and does nothing. Use OS::Designate::RecordSet instead.'),
  retired(
    'OS::Heat::HARestarter',
    'Retired, and does nothing. Mark the resource unhealthy and update the stack instead.',
  ),
  retired('OS::Magnum::Bay', 'Retired, and does nothing. Use OS::Magnum::Cluster instead.'),
];
