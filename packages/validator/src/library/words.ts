/** Words too common to tell one runbook from another. */
const STOP_WORDS = new Set(
  `a after all am an and any are as at be been being but by can cannot could did do does for from had has have how i if in
   into is isn it its my of on or our s so t than that the their them then there these they this to us was we were
   what when where which while who why will with won would you your`.split(/\s+/),
);

/** Words that tell runbooks apart only beside another: "no such host", "not ready", "too many clients". */
export const WEAK_TERMS = new Set("no not such too over more some thing".split(" "));

/** Each line is one word to a search. The first spelling is the one that is kept. */
const SPELLINGS = new Map(
  `postgresql postgres pg pgsql psql
   kubernetes kube k8s kubectl
   rabbitmq rabbit amqp
   certificate cert x509
   tls ssl
   memory mem ram
   filesystem fs
   database db
   usage utilization utilisation
   connection conn
   configuration config conf
   rollback revert undo
   ntp chrony chronyd timesyncd ntpd`
    .split(/\n\s*/)
    .map((line) => line.split(" "))
    .flatMap((words) => words.map((word) => [word, words[0] as string])),
);

export const WORD = /[\p{L}\p{N}\p{M}]+/gu;
/** Scripts that put no spaces between words are matched by pairs of characters. */
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}]+/gu;
const CAMEL_HUMP = /(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const LONGEST_WORD = 64;
/** Most words have no hump and no accent. */
const PLAIN_WORD = new RegExp(`^[A-Za-z\\d][a-z\\d]{0,${LONGEST_WORD - 1}}$`);

/** Without case or accents. */
export const fold = (text: string): string =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .toLowerCase();

/** The words in a run of letters. Of an alert's name such as DiskFull, `parts` are disk and full. */
export interface Split {
  whole?: string;
  parts: string[];
}

export function split(run: string): Split {
  if (PLAIN_WORD.test(run)) return { parts: [run.toLowerCase()].filter((word) => !STOP_WORDS.has(word)) };
  const pairs = (run.match(UNSPACED) ?? []).flatMap((text) => {
    const characters = [...fold(text)];
    return characters.length === 1 ? characters : characters.slice(1).map((second, at) => characters[at] + second);
  });
  if (pairs.length > 0) return { parts: [...pairs, ...run.split(UNSPACED).flatMap((rest) => split(rest).parts)] };
  if (run === "" || run.length > LONGEST_WORD) return { parts: [] };
  const whole = fold(run);
  const isBrand = SPELLINGS.has(whole);
  const humps = isBrand ? [run] : run.split(CAMEL_HUMP);
  return {
    whole: humps.length > 1 ? whole : undefined,
    parts: humps.map(fold).filter((word) => !STOP_WORDS.has(word)),
  };
}

/** What a word shares with its other forms: expiry, expired and expiration are all `expir`. */
export function termOf(word: string): string {
  const kept = SPELLINGS.get(word) ?? SPELLINGS.get(word.replace(/s$/, "")) ?? word;
  return kept
    .replace(/(?<=.{3})ie[sd]$/, "y")
    .replace(/(?<=..[^su])s$/, "")
    .replace(/(?<=.{3})(?:ing|ed)$|(?<=.{4})(?:ation|ate|ion|ment|ure)$/, "")
    .replace(/(?<=.{4})at$|(?<=.{3})[ey]$/, "")
    .replace(/(?<=..)([bdgmnpt])\1$/, "$1");
}

/** A text as a phrase is looked for in it: case, accents and punctuation make no difference. */
export const phraseOf = (text: string): string =>
  ` ${(
    fold(text)
      .replace(UNSPACED, (run) => ` ${[...run].join(" ")} `)
      .match(WORD) ?? []
  ).join(" ")} `;
