export type Fields = Readonly<Record<string, unknown>>;

export type KindName =
  'loadbalancer' | 'listener' | 'pool' | 'member' | 'healthmonitor' | 'l7policy' | 'rule';

/** A load balancer, or one of its listeners, pools, members, monitors, policies or rules. */
export interface Part {
  readonly id: string;
  readonly kind: KindName;
  /** The id of the load balancer. */
  readonly balancer: string;
  /** The id of the parent, whose deletion also deletes this part. Empty for a load balancer. */
  readonly parent: string;
  readonly status: 'ACTIVE' | 'PENDING_CREATE' | 'PENDING_UPDATE' | 'PENDING_DELETE';
  readonly fields: Fields;
}
