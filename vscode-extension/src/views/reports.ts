import * as vscode from "vscode";

const SCHEME = "keepline-report";

/** Read-only documents (a draft, an old version, a report) that live in memory and never reach the disk. */
export class Reports implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: (uri) => this.texts.get(uri.query),
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri, isClosed }) => {
      if (uri.scheme === SCHEME && isClosed) this.texts.delete(uri.query);
    }),
  );

  create(name: string, text: string): vscode.Uri {
    const key = crypto.randomUUID();
    this.texts.set(key, text);
    return vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query: key });
  }

  async show(name: string, text: string): Promise<void> {
    const document = await vscode.workspace.openTextDocument(this.create(name, `${text}\n`));
    // The manifest's language of this name is plain text that wraps.
    await vscode.window.showTextDocument(await vscode.languages.setTextDocumentLanguage(document, SCHEME));
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}
