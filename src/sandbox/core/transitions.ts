import type { World } from './world.ts';

const steps = new Map<string, (world: World, argument: never) => void>();

/**
 * Declares a transition that takes time, and gives the function that starts it. The name and the
 * argument are stored, so another process can finish what this one began.
 */
export function later<T>(
  step: string,
  milliseconds: number | ((world: World, argument: T) => number),
  finish: (world: World, argument: T) => void,
): (world: World, argument: T) => void {
  steps.set(step, finish);
  return (world, argument) => {
    const duration = typeof milliseconds === 'number' ? milliseconds : milliseconds(world, argument);
    const due = world.now + duration * world.rules.pace;
    world.tasks.put({ id: world.random.uuid(), due, step, argument });
  };
}

/**
 * Runs the tasks that are due by `now`, each at its own time. The sandbox has no timers: each request calls
 * this.
 */
export function catchUp(world: World, now: number): void {
  for (let task = world.agenda.takeDue(now); task; task = world.agenda.takeDue(now)) {
    // The task was rolled back with a refused request, or another process has run it.
    if (!world.tasks.get(task.id)) continue;
    world.tasks.delete(task.id);
    world.now = task.due;
    steps.get(task.step)?.(world, task.argument as never);
  }
  world.now = now;
}
