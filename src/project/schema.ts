import { type Props, p } from '../resources/index.ts';

/** What a stack may be given, for all targets or for one. */
export const STACK_FIELDS = {
  template: p.string({ doc: "The template's path, from the folder of this file." }),
  environments: p.listOf(p.string(), {
    default: [],
    doc: "Environment files. A later one wins, and a target's come last.",
  }),
  parameters: p.dict({ default: {}, doc: 'Values for its parameters.' }),
  parameters_from_env: p.map({
    default: {},
    doc: 'For each of these parameters, the environment variable that holds its value.',
  }),
  parameters_from_stacks: p.map({
    default: {},
    doc: "For each of these parameters, another stack's output, as STACK/OUTPUT.",
  }),
  secrets: p.dict({
    default: {},
    doc: 'For each of these hidden parameters, where its value is kept: a command, a file, an env variable, barbican, or "stored".',
  }),
  node: p.string({ doc: 'The node of the inventory that gives its parameters.' }),
  depends_on: p.listOf(p.string(), {
    default: [],
    doc: 'Stacks that come up before it, besides those whose outputs it takes.',
  }),
  tags: p.listOf(p.string(), { doc: "The stack's tags." }),
  name: p.string({ doc: "Its name in the cloud. By default, the target's prefix and its key here." }),
  cloud: p.string({ doc: "A cloud in clouds.yaml, in place of the target's." }),
  project_id: p.string({ doc: "The Keystone project that it must be in, in place of the target's." }),
  renamed_from: p.string({ doc: 'The key that the stack had before. It keeps its objects.' }),
  moved: p.listOf(
    p.record({
      from: p.string({ required: true, doc: 'The old address. A * stands for any text within a name.' }),
      to: p.string({ required: true, doc: 'The new address, with a * for each one in "from".' }),
      from_stack: p.string({ doc: 'The key of the stack that had the resource, if another had.' }),
    }),
    { doc: 'Resources that have a new address, and keep their objects.' },
  ),
  imports: p.map({
    doc: 'For each of these addresses, the id of an object to take in place of creating one.',
  }),
  removed: p.listOf(p.string(), {
    doc: 'Resources whose objects stay in the cloud when the template drops them.',
  }),
  protect: p.listOf(p.string(), { doc: 'Resources that no plan may delete, replace or erase.' }),
  ignore_changes: p.map({
    doc: 'For each of these addresses, the properties that keep the values they have.',
  }),
};

export const TARGET_FIELDS = {
  cloud: p.string({ doc: 'A cloud in clouds.yaml. By default, OS_CLOUD or the OS_* variables.' }),
  project_id: p.string({ doc: 'The id of its Keystone project. A login to any other is refused.' }),
  database: p.string({ doc: 'The URL of the PostgreSQL database that holds the state.' }),
  backups: p.string({ doc: "The folder or swift:CONTAINER for backups, in place of the project's." }),
  prefix: p.string({ default: '', doc: "Begins each stack's name, so that targets can share a cloud." }),
  stacks: p.dict({ default: {}, doc: "What is different here, by the stack's key." }),
};

export const PROJECT_FIELDS = {
  stacks: p.dict({ required: true, doc: 'The stacks, each under a key of its own.' }),
  targets: p.dict({
    default: {},
    doc: 'The places that they are deployed to, such as staging and production.',
  }),
  default_target: p.string({ doc: 'The target when neither --target nor HEARTH_TARGET names one.' }),
  backups: p.string({
    doc: 'The folder, or swift:CONTAINER, that gets a backup of each stack after each run.',
  }),
  inventory: p.string({ doc: 'The folder of a reclass model.' }),
};

export type StackFields = Props<typeof STACK_FIELDS>;
