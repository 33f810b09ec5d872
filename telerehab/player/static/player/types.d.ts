/** Django's JavaScript catalogue defines these. */
declare function gettext(text: string): string;
declare function interpolate(text: string, values: object, named: true): string;

type Figure = { shape: string; fill?: string; count?: number };
type Peg = { discs: number[]; lifted?: boolean };
type Content = string | Figure | Peg | Content[];

/** A button on the board. Null leaves its place empty. */
type Option = { content: Content; key?: string; off?: boolean; mark?: "lit" | "right" } | null;
type View = { prompt: string; cue?: Content; display?: Content; options?: Option[]; columns?: number };

type Stage = import("./stage.js").Stage;
type Counts = { correct: number; incorrect: number; omitted: number };
/** Null is a step that does not count. */
type Trial = (stage: Stage) => Promise<keyof Counts | null>;
// biome-ignore lint/suspicious/noExplicitAny: each task's parameters are declared in starter.toml
type Setting = Record<string, any>;
type Task = { instructions: string[]; practice?: number; trials(setting: Setting): Iterable<Trial> };

type Item = {
  id: string;
  task: string;
  minutes: number;
  parameters: Setting;
  easier: Setting | null;
  harder: Setting | null;
  played: boolean;
};
type Session = { id: string; minutes: number; scheduled_on: string; items: Item[] };
type Plan = {
  up_to_date: boolean;
  state: string | null;
  sessions_per_day: number;
  sessions_left_today: number;
  sessions: Session[];
};
