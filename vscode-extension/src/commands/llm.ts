import type { App } from "../app";
import { command, confirm, inform } from "../messages";
import { t } from "../wording";

export function registerLlmCommands(app: App): void {
  app.register({ llmConsent: () => changeConsent(app), enrich: () => enrich(app) });
}

async function changeConsent(app: App): Promise<void> {
  const llm = await app.server.call("llm_consent", { workspace: app.folders.workspace });
  if (!llm.ok || !llm.provider) {
    return inform(llm.text, { [t("Open config.toml", "打开 config.toml")]: command("keepline.openConfig") });
  }
  const recipient =
    llm.provider === "editor" ? t("the editor's language model", "编辑器的语言模型") : (llm.endpoint ?? "");
  const agreed = llm.granted
    ? await confirm(
        t(`Stop sending notes to ${recipient}?`, `停止向${recipient}发送笔记？`),
        t("The tags and keywords that it gave stay.", "已生成的标签和关键词会保留。"),
        t("Withdraw Consent", "撤回同意"),
      )
    : await confirm(
        t(`Send notes to ${recipient}?`, `允许向${recipient}发送笔记？`),
        t(
          "It gets the text of each note that is saved, in every workspace, and suggests tags and keywords. It may run on someone else's servers. You can withdraw this at any time.",
          "所有工作区中保存的笔记文本都会发给它，用于生成标签和关键词。它可能运行在他人的服务器上。你可以随时撤回同意。",
        ),
        t("Allow", "允许"),
      );
  if (agreed) await app.act("llm_consent", { grant: !llm.granted });
}

async function enrich(app: App): Promise<void> {
  const result = await app.work(t("Asking the language model", "正在询问语言模型"), "memory_enrich", {});
  if (result) inform(result.text);
}
