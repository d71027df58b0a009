import { Random } from "./random.js";
import { SMALL_TALK } from "./script.js";

/** What happened to the answer before the question was asked. */
export const CHANGES = [
  "added",
  "changed once",
  "changed 5 times",
  "removed",
  "file line",
] as const;

export type Kind = (typeof CHANGES)[number] | "unchanged";

export interface Question {
  readonly kind: Kind;
  readonly text: string;
  readonly answer: string;
  /** Answers that were right in an earlier turn. */
  readonly stale: readonly string[];
  /** The turn of the last change that bears on the answer. */
  readonly since: number;
}

export interface Line {
  readonly id: string;
  readonly text: string;
}

export interface Conversation {
  readonly id: string;
  /** A list of items with ids, or a file of plain text. */
  readonly tool: "people" | "settings_file";
  /** The tool's content in each turn of small talk. The last is current when a question is asked. */
  readonly versions: readonly (readonly Line[])[];
  readonly questions: readonly Question[];
  /** Every word that could be an answer, so that a reply gains nothing by listing several. */
  readonly candidates: readonly string[];
}

const words = (text: string): string[] => text.trim().split(/\s+/);

const NAMES = words(`Alice Anna Ben Carl Clara Daniel David Emily Emma Eric Frank George Hannah
  Helen Henry Jack James Julia Karen Kevin Laura Leo Linda Lucy Maria Martin Nancy Nina Oliver Oscar
  Paul Peter Rachel Robert Sam Sarah Simon Susan Thomas Victor`);

const CITIES = words(`Amsterdam Athens Atlanta Baghdad Bangkok Barcelona Beijing Berlin Boston
  Brussels Budapest Cairo Chicago Copenhagen Dallas Delhi Denver Detroit Dubai Dublin Edinburgh
  Geneva Glasgow Hamburg Helsinki Houston Istanbul Jakarta Lima Lisbon Liverpool London Madrid Manila
  Melbourne Miami Milan Montreal Moscow Mumbai Munich Nairobi Naples Oslo Oxford Paris Prague Rome
  Seattle Seoul Shanghai Stockholm Sydney Tokyo Toronto Vancouver Venice Vienna Warsaw Zurich`);

const SETTINGS = words(`backlog_limit batch_size buffer_pages cache_entries column_width
  connect_timeout disk_quota font_size frame_rate history_depth idle_minutes image_quality
  indent_spaces line_height lock_attempts log_files max_retries memory_percent page_margin
  password_length poll_interval pool_capacity preview_rows queue_slots scroll_speed session_hours
  thread_count upload_chunks volume_level worker_nodes`);

const NUMBERS = Array.from({ length: 90 }, (_, at) => String(at + 10));

const PEOPLE_AT_FIRST = 30;
const LAST_TURN = SMALL_TALK.length - 1;

/** A key's value in each turn, or `undefined` while it is absent. */
type Timeline = (turn: number) => string | undefined;

/** One conversation about a list and one about a file, for each round. More rounds only add. */
export function conversations(seed: number, rounds: number): Conversation[] {
  return Array.from({ length: rounds }, (_, round) => [
    aboutPeople(`${seed}.${round + 1} people`),
    aboutFile(`${seed}.${round + 1} file`),
  ]).flat();
}

function aboutPeople(id: string): Conversation {
  const random = new Random(id);
  const [nextName, nextCity] = [random.dealer(NAMES), random.dealer(CITIES)];
  const someTurn = (): number => 1 + random.below(LAST_TURN);
  const first = new Map<string, Timeline>();
  const later: { name: string; from: number; timeline: Timeline }[] = [];
  const questions: Question[] = [];
  const resident = (timeline: Timeline): string => {
    const name = nextName();
    first.set(name, timeline);
    return name;
  };
  const askWhere = (
    kind: Kind,
    name: string,
    since: number,
    answer: string,
    stale: string[] = [],
  ) => {
    questions.push({ kind, text: `Where does ${name} live?`, answer, stale, since });
  };

  for (let twice = 0; twice < 2; twice++) {
    const [name, from, city] = [nextName(), someTurn(), nextCity()];
    later.push({ name, from, timeline: (turn) => (turn < from ? undefined : city) });
    askWhere("added", name, from, city);

    const [moves, before, after] = [someTurn(), nextCity(), nextCity()];
    const mover = resident((turn) => (turn < moves ? before : after));
    askWhere("changed once", mover, moves, after, [before]);

    // Two people share a city until one goes, so the question still has an answer to check.
    const [goes, shared] = [someTurn(), nextCity()];
    const gone = resident((turn) => (turn < goes ? shared : undefined));
    const answer = resident(() => shared);
    questions.push({
      kind: "removed",
      text: `Who lives in ${shared}?`,
      answer,
      stale: [gone],
      since: goes,
    });
  }
  const [earlier, latest] = [Array.from({ length: LAST_TURN }, nextCity), nextCity()];
  const traveller = resident((turn) => earlier[turn] ?? latest);
  askWhere("changed 5 times", traveller, LAST_TURN, latest, earlier);

  while (first.size < PEOPLE_AT_FIRST) {
    const city = nextCity();
    const name = resident(() => city);
    if (first.size === PEOPLE_AT_FIRST) askWhere("unchanged", name, 0, city);
  }

  const people = [
    ...random.shuffled([...first]),
    ...later.sort((a, b) => a.from - b.from).map(({ name, timeline }) => [name, timeline] as const),
  ];
  const versions = versionsOf(people, (name, city) => `${name} lives in ${city}.`);
  return { id, tool: "people", versions, questions, candidates: [...NAMES, ...CITIES] };
}

function aboutFile(id: string): Conversation {
  const random = new Random(id);
  const nextNumber = random.dealer(NUMBERS);
  const editTurns = random.shuffled(Array.from({ length: LAST_TURN }, (_, at) => at + 1));
  const edited = random.shuffled(SETTINGS).slice(0, 2);
  const questions: Question[] = [];
  const settings = SETTINGS.map((key): [string, Timeline] => {
    const before = nextNumber();
    const editTurn = editTurns[edited.indexOf(key)];
    if (editTurn === undefined) return [key, () => before];
    const answer = nextNumber();
    const text = `What is the value of ${key}?`;
    questions.push({ kind: "file line", text, answer, stale: [before], since: editTurn });
    return [key, (turn) => (turn < editTurn ? before : answer)];
  });
  const versions = versionsOf(settings, (key, value) => `export const ${key} = ${value};`);
  return { id, tool: "settings_file", versions, questions, candidates: NUMBERS };
}

function versionsOf(
  entries: readonly (readonly [string, Timeline])[],
  write: (key: string, value: string) => string,
): Line[][] {
  return SMALL_TALK.map((_, turn) =>
    entries.flatMap(([id, timeline]) => {
      const value = timeline(turn);
      return value === undefined ? [] : { id, text: write(id, value) };
    }),
  );
}

export const textOf = (lines: readonly Line[]): string => lines.map(({ text }) => text).join("\n");
