/** What the tests and the scripted model tell each other, through files in the folder that this variable names. */
export const FOLDER_VARIABLE = "SCRIPTED_MODEL";
export const SCRIPT = "script.json";
export const TRANSCRIPT = "transcript.jsonl";

/** What the model does next: it calls the tool, if there is one, and then replies. */
export interface Script {
  tool?: string;
  input?: object;
  reply?: string;
  /** For "Change Settings". Null removes a setting. */
  settings?: Record<string, unknown>;
}

/** One request to the model, or one finished command. */
export interface Exchange {
  texts: string[];
  tools: string[];
  toolResult?: string | undefined;
}
