/** Waiting for a task no longer than it is wanted, and running one no more often than it is worth. */

/** The task's result, unless the signal comes first. The task itself goes on. */
export function unlessAborted<T>(task: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason as Error);
    if (signal.aborted) abort();
    else signal.addEventListener("abort", abort, { once: true });
    task.then(resolve, reject);
  });
}

const SHORTEST_REST_MS = 2000;
const LONGEST_REST_MS = 60_000;
const REST_PER_WORK = 20;

/** Runs a task some time after it is requested: the longer it last took, the later. Requests meanwhile share a run. */
export class Paced {
  private timer: NodeJS.Timeout | undefined;
  private took = 0;

  constructor(private readonly task: () => Promise<void>) {}

  request(): void {
    const rest = Math.min(Math.max(this.took * REST_PER_WORK, SHORTEST_REST_MS), LONGEST_REST_MS);
    this.timer ??= setTimeout(() => void this.run(), rest);
  }

  dispose(): void {
    clearTimeout(this.timer);
  }

  private async run(): Promise<void> {
    this.timer = undefined;
    const began = performance.now();
    await this.task();
    this.took = performance.now() - began;
  }
}
