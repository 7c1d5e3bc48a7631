import type { Attachment, Backup, Snapshot, Volume, VolumeType } from '../rows/cinder.ts';
import type { Image } from '../rows/glance.ts';
import type {
  FloatingIp,
  Network,
  Port,
  Router,
  Rule,
  SecurityGroup,
  Subnet,
  Trunk,
} from '../rows/neutron.ts';
import type { Flavor, KeyPair, Server, ServerGroup } from '../rows/nova.ts';
import type { Part } from '../rows/octavia.ts';
import type { Container, StoredObject } from '../rows/swift.ts';
import { Agenda, type Task } from './agenda.ts';
import { Random } from './random.ts';
import { type Row, type RowChange, Table } from './table.ts';

export const PROJECT = '5a4db0c5de304b6f8f1d7c2e9a6b3d01';
export const ADMIN_PROJECT = '5a4db0c5ad304b6f8f1d7c2e9a6b3d02';
export const USER = '5a4db0c5e5e24b6f8f1d7c2e9a6b3d03';
/** A second member of the project. */
export const COLLEAGUE = '5a4db0c5c0114b6f8f1d7c2e9a6b3d04';

export interface Rules {
  /** The user may set fields that policy reserves for administrators, such as a provider network. */
  readonly admin: boolean;
  /** Multiplies the time that every transition takes. */
  readonly pace: number;
  readonly buildMilliseconds: readonly [least: number, most: number];
  /** In milliseconds. */
  readonly tokenLifetime: number;
  /** The most items in one page of a listing. */
  readonly pageSize: number;
  readonly zones: readonly string[];
  /** What the operator's default rules let out of a new security group. */
  readonly defaultEgress: 'all' | 'none' | 'https';
  /** List an orchestration endpoint in the catalog, because Hearth's service is running beside the sandbox. */
  readonly listsHeat?: boolean | undefined;
  /** Called before a look-up by name. It may create the object, so that the look-up succeeds. */
  readonly onLookUp?: (world: World, kind: 'images' | 'flavors' | 'networks', name: string) => void;
}

export const DEFAULT_RULES: Rules = {
  admin: false,
  pace: 1,
  buildMilliseconds: [400, 400],
  tokenLifetime: 4 * 3_600_000,
  pageSize: 1000,
  zones: ['nova'],
  defaultEgress: 'all',
};

/** Everything in one simulated cloud. Rows are JSON data, so that they can be kept on disk. */
export class World {
  readonly journal: RowChange[] = [];
  readonly tables = new Map<string, Table<Row>>();
  readonly agenda = new Agenda();

  readonly networks = this.#table<Network>('networks');
  readonly subnets = this.#table<Subnet>('subnets');
  readonly ports = this.#table<Port>('ports');
  readonly routers = this.#table<Router>('routers');
  readonly trunks = this.#table<Trunk>('trunks');
  readonly floatingIps = this.#table<FloatingIp>('floating-ips');
  readonly securityGroups = this.#table<SecurityGroup>('security-groups');
  readonly securityRules = this.#table<Rule>('security-group-rules');
  /** For each subnet, how far into its pools the last address was taken. */
  readonly cursors = this.#table<Row & { readonly offset: number }>('cursors');
  readonly servers = this.#table<Server>('servers');
  readonly flavors = this.#table<Flavor>('flavors');
  readonly keyPairs = this.#table<KeyPair>('key-pairs');
  readonly serverGroups = this.#table<ServerGroup>('server-groups');
  readonly volumes = this.#table<Volume>('volumes');
  readonly volumeTypes = this.#table<VolumeType>('volume-types');
  readonly attachments = this.#table<Attachment>('attachments');
  readonly snapshots = this.#table<Snapshot>('snapshots');
  readonly backups = this.#table<Backup>('backups');
  readonly images = this.#table<Image>('images');
  readonly balancerParts = this.#table<Part>('balancer-parts');
  readonly containers = this.#table<Container>('containers');
  readonly storedObjects = this.#table<StoredObject>('stored-objects');
  /** The ids of the objects that existed before any request was made. */
  readonly fixtures = this.#table<Row>('fixtures');
  readonly tasks = this.#table<Task>('tasks', (task) => this.agenda.add(task));

  quotas = new Map<string, number>();
  /** How many of the next servers and volumes will end in error. */
  readonly pendingFailures = { server: 0, volume: 0 };
  readonly random: Random;
  /** The time of the request or task that is running. */
  now = 0;

  constructor(
    seed: number,
    public rules: Rules,
  ) {
    this.random = new Random(seed);
  }

  get timestamp(): string {
    return `${new Date(this.now).toISOString().slice(0, 19)}Z`;
  }

  /** Runs `work` and rolls its changes back if it throws, so a handler may refuse at any point. */
  atomically<T>(work: () => T): T {
    const mark = this.journal.length;
    try {
      return work();
    } catch (error) {
      for (const { table, id, before } of this.journal.splice(mark).reverse()) table.restore(id, before);
      throw error;
    }
  }

  takeFailure(kind: 'server' | 'volume'): boolean {
    if (this.pendingFailures[kind] === 0) return false;
    this.pendingFailures[kind]--;
    return true;
  }

  #table<R extends Row>(name: string, onPut?: (row: R) => void): Table<R> {
    const table = new Table<R>(name, this.journal, onPut);
    this.tables.set(name, table as unknown as Table<Row>);
    return table;
  }
}
