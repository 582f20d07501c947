/**
 * Wraps a task so that runs never overlap. All the requests made during a run share one further run, and each
 * resolves once a run that began after it has ended.
 */
export function coalesce(task: () => Promise<void>): () => Promise<void> {
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () =>
    (next ??= running.then(() => {
      next = undefined;
      const run = task();
      running = run.catch(() => undefined);
      return run;
    }));
}
