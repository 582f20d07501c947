import { after, before, test } from "node:test";
import type { Session } from "../../scripts/stdio";
import type { Note } from "../../src/protocol";
import { Sandbox } from "./sandbox";
import { Workbench } from "./workbench";

/** One editor window for all the tests of a file, since starting one is most of their cost. */
export class Suite {
  readonly sandbox = new Sandbox();
  window!: Workbench;
  /** Another client of the same store, to look behind the window's back. */
  other!: Session;

  constructor(start: (suite: Suite) => Promise<void>) {
    before(() => start(this));
    after(async () => {
      // Either is missing if the start failed.
      await (this.other as Session | undefined)?.close();
      await (this.window as Workbench | undefined)?.close();
      await this.sandbox.dispose();
    });
  }

  /** A step that builds on those before it. A failure leaves a screenshot, and ends the run. */
  step(name: string, run: (window: Workbench) => Promise<void>): void {
    test(name, async (context) => {
      if (this.failed) return context.skip("an earlier step failed");
      try {
        await run(this.window);
      } catch (error) {
        this.failed = true;
        await this.window.photograph(`failed ${name}`);
        context.diagnostic(this.sandbox.log());
        throw error;
      }
    });
  }

  private failed = false;

  async notes(filter: object = {}): Promise<Note[]> {
    return (await this.other.call<{ notes: Note[] }>("memory_list", filter)).notes;
  }

  async note(title: string, filter: object = {}): Promise<Note | undefined> {
    return (await this.notes({ status: "all", ...filter })).find((note) => note.title === title);
  }
}
