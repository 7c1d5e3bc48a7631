import { yamlOf } from './text.ts';

export interface CapturedStack {
  readonly name: string;
  /** The template's path from the project's folder. */
  readonly template: string;
  readonly imports: Readonly<Record<string, string>>;
  /** The cloud's name in `clouds.yaml`. */
  readonly cloud?: string | undefined;
  readonly projectId?: string | undefined;
}

const TARGET = 'original';

/** A `hearth.yaml` for the stack. The ids hold in one project only, so they go under a target that is pinned to it. */
export function projectText({ name, template, imports, cloud, projectId }: CapturedStack): string {
  const sections = [
    { stacks: { [name]: { template } } },
    { targets: { [TARGET]: { cloud, project_id: projectId, stacks: { [name]: { imports } } } } },
    { default_target: TARGET },
  ];
  return sections.map(yamlOf).join('\n');
}
