import { p } from '../resources/index.ts';

const addresses = (doc: string) => p.listOf(p.string(), { doc });

/** Each is the whole list. A `*` in an address stands for any text within one name. */
export const PLAN_FIELDS = {
  create: addresses('All the resources that are created.'),
  update: addresses('All the resources that are updated in place.'),
  replace: addresses('All the resources that are replaced, or may be.'),
  delete: addresses('All the resources that are deleted.'),
  forget: addresses('All the resources that leave the stack and stay in the cloud.'),
  lose_data: addresses('All the resources that lose data or have a root disk erased.'),
};

const EXPECT_FIELDS = {
  plan: p.record(PLAN_FIELDS, { doc: 'What the plan shows.' }),
  outputs: p.dict({ doc: 'The values of these outputs.' }),
  objects: p.dict({ doc: "By a resource's address, fields of its object as the cloud's API shows them." }),
  counts: p.dict({ doc: 'By kind, such as server or volume, how many objects the cloud holds.' }),
  error: p.record(
    {
      code: p.string({ doc: "The error's code, such as data-loss." }),
      message: p.string({ doc: 'A part of its message.' }),
    },
    { doc: 'The run is refused, or fails, with this error.' },
  ),
};

const INPUT_FIELDS = {
  template: p.string({
    doc: "The template's path, from the folder of this file. NAME.test.yaml tests NAME.yaml by default.",
  }),
  environments: p.listOf(p.string(), { default: [], doc: 'Environment files, after those given so far.' }),
  parameters: p.dict({ default: {}, doc: 'Values for parameters, over those given so far.' }),
  signals: p.dict({
    default: {},
    doc: 'By the address of a handle, a deployment or a scaling policy, the signal that it gets, or a list of them.',
  }),
};

export const RUN_FIELDS = {
  ...INPUT_FIELDS,
  allow_data_loss: p.boolean({ default: false, doc: 'As --allow-data-loss, for this run.' }),
  expect: p.record(EXPECT_FIELDS, { doc: 'What must hold of this run. By default, only that it succeeds.' }),
};

const SETTING_FIELDS = {
  sandbox: p.dict({ doc: "The sandbox's settings, as in sandbox.yaml." }),
  check_repeat: p.boolean({ doc: 'Check that a second up changes nothing. The default is true.' }),
  check_down: p.boolean({ doc: 'Check that down leaves nothing in the cloud. The default is true.' }),
};

export const CASE_FIELDS = {
  ...RUN_FIELDS,
  ...SETTING_FIELDS,
  updates: p.listOf(p.record(RUN_FIELDS), { default: [], doc: 'The runs that follow the first, in turn.' }),
};

export const TEST_FILE_FIELDS = {
  ...INPUT_FIELDS,
  ...SETTING_FIELDS,
  cases: p.dict({ required: true, doc: 'The cases, each under its name.' }),
};
