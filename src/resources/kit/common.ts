import { p } from './property.ts';

/** Properties that many services spell alike. */

export const nameAndDescription = {
  name: p.string({ onChange: 'update', doc: 'Generated if absent.' }),
  description: p.string({ default: '', onChange: 'update', doc: 'What it is for.' }),
};

export const adminStateUp = p.boolean({
  default: true,
  onChange: 'update',
  doc: 'Whether it is switched on.',
});

export const keyAndValue = p.record({
  Key: p.string({ required: true }),
  Value: p.string({ required: true }),
});
