import {
  custom,
  defineResource,
  fieldAttributes,
  type ObjectType,
  type Props,
  p,
  type Schema,
} from '../kit/index.ts';
import { type BarbicanObject, barbicanHandlers, consumersOf, secretsIn } from './api.ts';

const name = p.string({ doc: 'Generated if absent.' });
const secretRef = p.string({ constraints: [custom('barbican.secret')], doc: 'The URL of a secret.' });

type ContainedSecret = { readonly name: string; readonly secret_ref: unknown };

function defineContainer<S extends Schema & { name: typeof name }>(
  { type, doc, properties }: { type: string; doc: string; properties: S },
  kind: string,
  entriesOf: (props: Props<S>) => readonly ContainedSecret[],
  needed: readonly string[] = [],
): ObjectType {
  return defineResource<Schema & { name: typeof name }, BarbicanObject>({
    type,
    doc,
    properties,
    ...barbicanHandlers('container', (props, name) => ({
      name,
      type: kind,
      secret_refs: entriesOf(props as Props<S>),
    })),
    attributes: {
      ...fieldAttributes({
        status: ['string', 'Its status in Barbican.'],
        container_ref: ['string', 'Its URL.'],
        consumers: ['list', 'The services that have said that they use it.'],
      }),
      secret_refs: { type: 'map', doc: "Its secrets' URLs, by name.", live: secretsIn },
    },
    undeployable(props) {
      const names = entriesOf(props as Props<S>).map((entry) => entry.name);
      const missing = names.length > 0 && needed.find((one) => !names.includes(one));
      return missing
        ? { key: `${missing}_ref`, reason: `Barbican needs a "${missing}_ref" beside the other secrets.` }
        : undefined;
    },
    deletion: { blockers: ({ cloud }, { id }) => consumersOf(cloud, 'container', id) },
  });
}

/** `private_key_ref` is the secret that Barbican calls `private_key`, and so on. */
function namedByProperty(props: object): ContainedSecret[] {
  return Object.entries(props)
    .filter(([key, value]) => key.endsWith('_ref') && value)
    .map(([key, secret_ref]) => ({ name: key.replace(/_ref$/, ''), secret_ref }));
}

export const genericContainer = defineContainer(
  {
    type: 'OS::Barbican::GenericContainer',
    doc: 'Keeps any secrets together, each under a name.',
    properties: {
      name,
      secrets: p.listOf(
        p.record({
          name: p.string({ required: true }),
          ref: p.string({
            required: true,
            constraints: [custom('barbican.secret')],
            doc: 'The URL of a secret.',
          }),
        }),
      ),
    },
  },
  'generic',
  ({ secrets = [] }) => secrets.map(({ name, ref }) => ({ name, secret_ref: ref })),
);

export const certificateContainer = defineContainer(
  {
    type: 'OS::Barbican::CertificateContainer',
    doc: 'Keeps a certificate together with its key and its chain.',
    properties: {
      name,
      certificate_ref: secretRef,
      private_key_ref: secretRef,
      private_key_passphrase_ref: secretRef,
      intermediates_ref: secretRef,
    },
  },
  'certificate',
  namedByProperty,
  ['certificate'],
);

export const rsaContainer = defineContainer(
  {
    type: 'OS::Barbican::RSAContainer',
    doc: 'Keeps the two halves of an RSA key together.',
    properties: {
      name,
      private_key_ref: secretRef,
      private_key_passphrase_ref: secretRef,
      public_key_ref: secretRef,
    },
  },
  'rsa',
  namedByProperty,
  ['public_key', 'private_key'],
);
